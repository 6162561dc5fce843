/** What CREATE STREAM says, checked. */
import type { Connector, Stream, StreamOptions } from '../../catalog/stream';
import { LochanError } from '../../core/errors';
import { checkRules, oneOf, TEXT, type Rule } from '../../sources/check-options';
import type { HostOptions } from '../../sources/host-options';
import type { StatementOf } from '../../sql/ast';
import { renamed, translateOptions } from '../../sql/named-options';
import { hostRules, withoutUserInfo } from '../ingest/hosts/access';
import { OFFSET_MARK } from './connectors/inlet';
import { MILLIS_PER_UNIT } from './messages';

const between = (least: number, most: number): Rule => [
  `a number from ${least} to ${most.toLocaleString('en')}`,
  (value) => typeof value === 'number' && value >= least && value <= most,
];

const received: Record<string, Rule> = {
  offset: TEXT,
  after: ['an offset', (value) => typeof value === 'string' || Number.isSafeInteger(value)],
  events: TEXT,
  time: TEXT,
  time_unit: oneOf(...Object.keys(MILLIS_PER_UNIT)),
  store_keys: hostRules.storeKeys,
};

const rules: Record<Connector, Record<string, Rule>> = {
  websocket: { ...received, subscribe: TEXT },
  sse: { ...received, headers: hostRules.headers, type: TEXT },
  poll: { ...received, headers: hostRules.headers, seconds: between(0.1, 86_400) },
  generator: { rate: between(0.01, 100_000), seed: ['a whole number', Number.isSafeInteger] },
};

interface Given extends Omit<StreamOptions, 'timeUnit'>, Pick<HostOptions, 'headers'> {
  readonly after?: string | number;
  readonly time_unit?: StreamOptions['timeUnit'];
  readonly store_keys?: boolean;
}

export interface Definition extends Pick<Stream, 'connector' | 'url' | 'options'> {
  readonly hostOptions: HostOptions;
  readonly after?: string;
}

export function definitionOf({ connector, url: written, options: named }: StatementOf<'createStream'>): Definition {
  const translations = Object.fromEntries(Object.keys(rules[connector]).map((name) => [name, renamed(name)]));
  const given: Given = translateOptions(named, translations, `${connector.toUpperCase()} stream`);
  checkRules(given, rules[connector]);
  const { after, headers, store_keys: storeKeys, time_unit: timeUnit, ...options } = given;
  const definition = { connector, options: { ...options, timeUnit }, after: after?.toString(), hostOptions: {} };
  if (!written) return definition;

  const { text, span } = written;
  const scheme = connector === 'websocket' ? 'ws' : 'http';
  // The text is not shown, since nothing tells where a secret in it would be.
  if (!new RegExp(`^${scheme}s?://`, 'i').test(text) || !URL.canParse(text))
    throw new LochanError(
      'invalid_argument',
      `This is not a URL that starts with ${scheme}:// or ${scheme}s://.`,
      span,
    );
  const needsOffsets = after !== undefined || `${text} ${options.subscribe}`.search(OFFSET_MARK) >= 0;
  if (needsOffsets && connector !== 'sse' && options.offset === undefined)
    throw new LochanError(
      'invalid_argument',
      "To resume from an offset, name the field that holds it, as in (offset 'seq').",
      span,
    );
  const [[url], hostOptions] = withoutUserInfo([text.replace(/^ws/i, 'http')], { headers, storeKeys });
  return { ...definition, url: url.replace(/^http/, scheme), hostOptions };
}
