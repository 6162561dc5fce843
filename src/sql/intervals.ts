import type { Expression, ExpressionOf } from './ast';

/** What `INTERVAL amount unit` stands for. Only seconds and milliseconds keep a fraction. */
export function intervalConversion({ amount, unit, span }: ExpressionOf<'interval'>): Expression {
  const cast = (operand: Expression, name: string): Expression => ({
    kind: 'cast',
    operand,
    type: { name, modifiers: [], span },
    orNull: false,
    span,
  });
  const call = (name: string, arg: Expression): Expression => ({ kind: 'call', name, args: [arg], span });
  const plural = unit === 'century' ? 'centuries' : unit === 'millennium' ? 'millennia' : `${unit}s`;
  // DuckDB refuses this, and PostgreSQL keeps the fraction.
  if (amount.kind === 'number' && amount.text.includes('.'))
    return cast({ kind: 'string', value: `${amount.text} ${unit}`, span }, 'interval');
  const number = cast(amount, 'double');
  if (unit === 'second' || unit === 'millisecond') return call(`to_${plural}`, number);
  const isWide = unit === 'hour' || unit === 'minute' || unit === 'microsecond';
  return call(`to_${plural}`, cast(call('trunc', number), isWide ? 'bigint' : 'integer'));
}
