import { BIGINT, TIMESTAMPTZ, type Field, type SqlType } from '../../core/types';
import type { Value } from '../../core/values';
import type { StatementContext } from '../context';

export interface SystemTable {
  readonly columns: readonly Field[];
  rows(context: StatementContext): readonly (readonly Value[])[];
}

/** By name, each column's type and its value for an item. `undefined` is NULL. */
export type Columns<Item> = Record<string, readonly [SqlType, (item: Item) => Value | undefined]>;

const whole = (value: number | undefined): bigint | undefined =>
  value !== undefined && Number.isFinite(value) ? BigInt(Math.round(value)) : undefined;

export const count = <Item>(value: (item: Item) => number | undefined): Columns<Item>[string] => [
  BIGINT,
  (item) => whole(value(item)),
];

/** From milliseconds since 1970. Infinity, which is never, is NULL. */
export const instant = <Item>(millis: (item: Item) => number | undefined): Columns<Item>[string] => [
  TIMESTAMPTZ,
  (item) => whole((millis(item) ?? NaN) * 1000),
];

export function tableOf<Item>(
  items: (context: StatementContext) => readonly Item[],
  columns: Columns<Item>,
): SystemTable {
  return {
    columns: Object.entries(columns).map(([name, [type]]) => ({ name, type })),
    rows: (context) => items(context).map((item) => Object.values(columns).map(([, value]) => value(item) ?? null)),
  };
}
