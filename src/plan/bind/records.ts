/** Puts the outputs that land within repeated fields into the nesting that they came from. */
import { isNull, literal, type Expr } from '../expression';
import { choose } from '../compose';
import { structOf } from '../nesting';
import type { Binder, Item } from './binder';
import type { Order } from './ordering';
import type { Level, PathStep, Repetitions } from './repetitions';
import { uniqueNames } from './scope';

/** A struct of the result, or the result's row. With a `level`, there is one for each element. */
interface Group extends PathStep {
  readonly level?: Level;
  readonly members: (Group | PathStep)[];
}

function groupIn(parent: Group, { name, expr }: PathStep, level?: Level): Group {
  const isIt = (member: PathStep): member is Group =>
    'members' in member && member.name === name && (member as Group).level === level;
  const group = parent.members.find(isIt) ?? { name, expr, level, members: [] };
  if (!parent.members.includes(group)) parent.members.push(group);
  return group;
}

/** `SELECT DocId, Name.Url, Name.Language.Code` gives DocId, and Name as a list of structs of Url and Language. */
export function shapeRecord(
  binder: Binder,
  repetitions: Repetitions,
  items: readonly Item[],
  order: Order,
): { names: string[]; order: Order } {
  const outputs = order.exprs;
  const root: Group = { name: '', expr: outputs[0], members: [] };
  const places = items.map((item, i) => {
    const chain = binder.at(item.node.span, 0, () => repetitions.unflattened([outputs[i]]));
    // A list of plain values is a repeated field and no group, so the output is a list too.
    const groupCount =
      chain.findLastIndex(({ column }) => column.type.kind === 'struct' || column.type.kind === 'map') + 1;
    let group = root;
    for (const level of chain.slice(0, groupCount)) {
      const steps = repetitions.stepsTo(level.list);
      for (const step of steps.slice(0, -1)) group = groupIn(group, step);
      group = groupIn(group, steps.at(-1) ?? { name: group.name || item.name, expr: level.list }, level);
    }
    if (groupCount > 0 && item.node.kind === 'column' && !item.aliased)
      for (const step of repetitions.stepsTo(outputs[i]).slice(0, -1)) group = groupIn(group, step);
    const count = group.members.push({ name: item.name, expr: repetitions.nest(chain.slice(groupCount), outputs[i]) });
    return count - 1;
  });

  const valueOf = (member: Group | PathStep): Expr => {
    if (!('members' in member)) return member.expr;
    const { level, members, expr } = member;
    const [values, names] = [members.map(valueOf), uniqueNames(members.map(({ name }) => name))];
    const isListOfLists = level?.column.type.kind === 'list' && values.length === 1;
    const struct = isListOfLists ? values[0] : structOf(values.map((value, i) => ({ name: names[i], expr: value })));
    return level ? repetitions.nest([level], struct) : choose([isNull(expr)], [literal(null, struct.type)], struct);
  };
  // A key is never within a group: its repeated fields have become rows.
  const moved = (index: number): number => places.at(index) ?? index - items.length + root.members.length;
  return {
    names: root.members.map(({ name }) => name),
    order: {
      exprs: [...root.members.map(valueOf), ...outputs.slice(items.length)],
      keys: order.keys.map((key) => ({ ...key, index: moved(key.index) })),
      distinctOn: order.distinctOn?.map(moved),
    },
  };
}
