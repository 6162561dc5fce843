import { LochanError } from '../../core/errors';
import { encodeText } from '../../core/utf8';
import { checkRules, oneOf, TEXT, type Rule } from '../check-options';
import type { HostOptions, TrinoOptions } from '../host-options';

const USER: Rule = [
  'a name in ASCII, without a colon',
  (value) => typeof value === 'string' && /^[!-9;-~]([ -9;-~]*[!-9;-~])?$/.test(value),
];

/** A password becomes a header, and is from then on a key like any other. `rules` are those of all hosts. */
export function hostOptionsOf(
  url: string,
  given: TrinoOptions,
  { headers, storeKeys, checkSeconds, refreshSeconds }: Record<keyof HostOptions, Rule>,
): HostOptions {
  checkRules(given, {
    kind: oneOf('trino'),
    user: USER,
    password: TEXT,
    headers,
    storeKeys,
    checkSeconds,
    refreshSeconds,
  });
  if (!/^https?:\/\/[^?#]+$/i.test(url))
    throw new LochanError(
      'invalid_argument',
      "Trino's address starts with http:// or https://, and has no query string.",
    );
  const { password, ...options } = given;
  if (password === undefined) return options;
  if (!given.user) throw new LochanError('invalid_argument', 'A password needs the option user.');
  const pair = btoa(String.fromCharCode(...encodeText(`${given.user}:${password}`)));
  return { ...options, headers: { Authorization: `Basic ${pair}`, ...options.headers } };
}
