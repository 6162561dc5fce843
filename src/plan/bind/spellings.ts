/** Calls that stand for other calls, where no entry of the registry could say so. */
import type { Call, Expression } from '../../sql/ast';

/** By a name and a number of arguments. With a count, these give lists and no longer roll up as their namesakes do. */
const listForms = new Map([
  ['min 2', 'min_n'],
  ['max 2', 'max_n'],
  ...['arg_min', 'argmin', 'min_by'].map((name) => [`${name} 3`, 'min_n'] as const),
  ...['arg_max', 'argmax', 'max_by'].map((name) => [`${name} 3`, 'max_n'] as const),
]);

export function respelled(node: Call): Call {
  const { name, args, span } = node;
  const call = (name: string, ...args: Expression[]): Call => ({ kind: 'call', name, args, span });
  const [first, second] = args;
  if (name === 'to_timestamp' && args.length === 2) return { ...node, name: 'to_instant' };
  if ((name === 'earliest' || name === 'latest') && first)
    return { ...node, args: args.toSpliced(1, 0, { kind: 'column', path: ['__time'], span }) };
  if (name === 'regexp_split_to_table') return call('unnest', call('regexp_split_to_array', ...args));
  if (name === 'generate_subscripts' && args.length === 2)
    return call('unnest', call('generate_series', { kind: 'number', text: '1', span }, call('array_length', ...args)));
  if ((name === 'date_part' || name === 'datepart') && args.length === 2 && first.kind === 'list') {
    const named = first.items.flatMap((part) =>
      part.kind === 'string' ? { name: { text: part.value, span: part.span }, value: call(name, part, second) } : [],
    );
    if (named.length === first.items.length) {
      const isNull: Expression = { kind: 'is', operand: second, value: null, negated: false, span };
      return call('if', isNull, { kind: 'null', span }, { ...call('struct_pack'), named });
    }
  }
  // With an ORDER BY of their own, these are the aggregates that pick a row of the frame.
  if ((name === 'first_value' || name === 'last_value') && node.over && node.orderBy && !node.ignoreNulls)
    return { ...node, name: name === 'first_value' ? 'first' : 'last' };
  const listForm = listForms.get(`${name} ${args.length}`);
  return listForm ? { ...node, name: listForm } : node;
}
