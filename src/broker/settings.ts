import { LochanError } from '../core/errors';
import { didYouMean } from '../core/suggest';
import { BIGINT, BOOLEAN, DOUBLE, INTEGER, VARCHAR, type SqlType } from '../core/types';
import type { Value } from '../core/values';
import { findZone } from '../core/zones';
import { bindConstant, type Environment } from '../plan/bind';
import type { StatementOf } from '../sql/ast';

export const defaultSettings = {
  use_reflections: true,
  auto_reflections: true,
  auto_reflections_bytes: 250_000_000n,
  max_concurrent_refreshes: 1,
  max_fetch_bytes: undefined as bigint | undefined,
  min_scan_fraction: 1,
  trino_pushdown: true,
  TimeZone: 'UTC',
};

export type Settings = Readonly<typeof defaultSettings>;

interface Definition {
  readonly type: SqlType;
  /** Gives the value to keep, or what is wrong with it. */
  readonly accept?: (value: never) => Value | Error;
}

const acceptZone = (zone: string): string | Error =>
  findZone(zone)?.name ??
  new Error(`Unknown time zone "${zone}".${didYouMean(zone, Intl.supportedValuesOf('timeZone'))}`);

const atLeast =
  (least: number) =>
  (value: number | bigint): Value | Error =>
    value >= least ? value : new Error(`This setting must be at least ${least}.`);

const acceptShare = (share: number): number | Error =>
  share > 0 && share <= 1 ? share : new Error('This setting must be above 0 and at most 1, such as 0.98.');

const definitions: Record<keyof Settings, Definition> = {
  use_reflections: { type: BOOLEAN },
  auto_reflections: { type: BOOLEAN },
  auto_reflections_bytes: { type: BIGINT, accept: atLeast(0) },
  max_concurrent_refreshes: { type: INTEGER, accept: atLeast(1) },
  max_fetch_bytes: { type: BIGINT, accept: atLeast(0) },
  min_scan_fraction: { type: DOUBLE, accept: acceptShare },
  trino_pushdown: { type: BOOLEAN },
  TimeZone: { type: VARCHAR, accept: acceptZone },
};

const names = Object.keys(definitions) as (keyof Settings)[];

/** The one setting that a SET or RESET changes, with its new value. */
export function changeOf({ name, value }: StatementOf<'set'>, environment: Environment): Partial<Settings> {
  const setting = names.find((known) => known.toLowerCase() === name.text.toLowerCase());
  if (!setting) {
    const hint = didYouMean(name.text, names) || ` The settings are ${names.join(', ')}.`;
    throw new LochanError('not_found', `There is no setting "${name.text}".${hint}`, name.span);
  }
  if (!value || value.kind === 'default') return { [setting]: defaultSettings[setting] };
  const { type, accept = (given) => given } = definitions[setting];
  const given = bindConstant(value, environment, type).value;
  const accepted =
    given === null ? new Error(`${setting} cannot be NULL. RESET restores its default.`) : accept(given as never);
  if (accepted instanceof Error) throw new LochanError('invalid_argument', accepted.message, value.span);
  return { [setting]: accepted };
}
