/** Functions that search lists and make new ones of them. */
import { listType, structType } from '../../core/nested';
import { BIGINT, BOOLEAN, INTEGER, UBIGINT, VARCHAR } from '../../core/types';
import { compareValues, type Value } from '../../core/values';
import type { ScalarFunction, ScalarOverload } from '../definition';
import { emitted, hosted, macro, prepared, refuse, scalar, takes, taking, TOTAL, type Rule } from '../entries';
import { among, distinct } from './identity';
import { emitPosition } from './position';
import { joinedShortcut, reversed, sortedShort } from './rearranging';
import { checkedLength, elementTypeOf, generic, lists, type List } from './signatures';

const SEES_NULLS = { takesNulls: true, givesNulls: true };

/** Most of these functions have a second name that starts with `array_`. */
const listFunction = (usage: string, help: string, overload: ScalarOverload, ...aliases: string[]): ScalarFunction =>
  scalar(usage, help, [overload], { aliases: [usage.replace(/^list(\w+).*/, 'array$1'), ...aliases] });

function joined(parts: readonly (List | null)[]): List {
  checkedLength(
    'Joining lists',
    parts.reduce((length, part) => length + (part?.length ?? 0), 0),
  );
  return parts.flatMap((part) => part ?? []);
}

const joining = (rule: Rule): ScalarOverload =>
  hosted(rule, (...parts: (List | null)[]) => joined(parts), { takesNulls: true, shortcut: joinedShortcut });

/** For the functions of text that take lists too. A bare NULL is text to them. */
const onlyLists =
  (rule: Rule): Rule =>
  (args) =>
    args.some(({ type }) => type.kind === 'list') ? rule(args) : undefined;

export const joinLists = joining(onlyLists(lists));

export const repeatList = hosted(onlyLists(generic(['list', BIGINT], 'list')), (list: List, count: bigint) =>
  Array.from({ length: checkedLength('repeat', BigInt(list.length) * count) }, (_, i) => list[i % list.length]),
);

function choose(word: string, choices: readonly string[]): number {
  const choice = choices.indexOf(word.toUpperCase().replace('_', ' ').replace('ENDING', ''));
  return choice >= 0 ? choice : refuse(`The order must be '${choices.join("' or '")}', not '${word}'.`);
}

function comparator(order = 'ASC', nulls = 'NULLS LAST'): (a: Value, b: Value) => number {
  const [sign, nullSign] = [choose(order, ['ASC', 'DESC']), choose(nulls, ['NULLS LAST', 'NULLS FIRST'])].map(
    (choice) => 1 - 2 * choice,
  );
  return (a, b) => (a === null || b === null ? nullSign : sign) * compareValues(a, b);
}

function gradeUp(list: List, order?: string, nulls?: string): List {
  const compare = comparator(order, nulls);
  return [...list.keys()].sort((a, b) => compare(list[a], list[b])).map((index) => BigInt(index + 1));
}

const zipRule: Rule = (args) => {
  const truncates = args.at(-1)?.type.kind === 'boolean';
  const elements = (truncates ? args.slice(0, -1) : args).map(({ type }) => elementTypeOf(type));
  if (elements.length === 0 || !elements.every((type) => type !== undefined)) return undefined;
  const row = structType(elements.map((type) => ({ name: '', type })));
  return takes([...elements.map(listType), ...(truncates ? [BOOLEAN] : [])], listType(row));
};

const zip = prepared(
  zipRule,
  ({ args }) => {
    const count = args.filter(({ type }) => type.kind === 'list').length;
    return (...all: (List | null)[]) => {
      const parts = all.slice(0, count);
      const length = (all[count] ? Math.min : Math.max)(...parts.map((part) => part?.length ?? 0));
      return Array.from({ length }, (_, i) => parts.map((part) => part?.[i] ?? null));
    };
  },
  { takesNulls: true, total: true },
);

const flattenRule: Rule = ([list]) => {
  const inner = list && elementTypeOf(list.type);
  const element = inner && elementTypeOf(inner);
  return element && takes([listType(listType(element))], listType(element));
};

const defined = <Item>(item: Item | null, what: string): Item => item ?? refuse(`${what} cannot be NULL.`);

export const listFunctions = [
  listFunction(
    'list_position(list, x)',
    'Where x, which may be NULL, first is in the list; NULL if it is not.',
    emitted(generic(['list', 'element'], INTEGER), emitPosition, { ...SEES_NULLS, ...TOTAL }),
    'list_indexof',
    'array_indexof',
  ),
  listFunction(
    'list_has_any(a, b)',
    'Whether the lists share an element that is not NULL.',
    hosted(generic(['list', 'list'], BOOLEAN), (a: List, b: List) => distinct(b).some(among(a)), TOTAL),
  ),
  listFunction(
    'list_has_all(a, b)',
    'Whether a has every element of b that is not NULL.',
    hosted(generic(['list', 'list'], BOOLEAN), (a: List, b: List) => distinct(b).every(among(a)), TOTAL),
  ),
  listFunction(
    'list_concat(list, …)',
    'Joins the lists that are not NULL; also `a || b`.',
    joining(lists),
    'list_cat',
    'array_cat',
  ),
  listFunction(
    'list_append(list, x)',
    'The list with x at its end. A NULL list counts as empty.',
    hosted(generic(['list', 'element'], 'list'), (list: List | null, x: Value) => joined([list, [x]]), {
      takesNulls: true,
    }),
    'array_push_back',
  ),
  listFunction(
    'list_prepend(x, list)',
    'The list with x at its start.',
    hosted(generic(['element', 'list'], 'list'), (x: Value, list: List | null) => joined([[x], list]), {
      takesNulls: true,
    }),
  ),
  macro(
    'array_push_front(list, x)',
    'The same, with the list first.',
    taking(2, ({ call }, [list, x]) => call('list_prepend', x, list)),
  ),
  scalar('array_pop_back(list)', 'The list without its last element.', [
    hosted(generic(['list'], 'list'), (list: List) => list.slice(0, -1), TOTAL),
  ]),
  scalar('array_pop_front(list)', 'The list without its first element.', [
    hosted(generic(['list'], 'list'), (list: List) => list.slice(1), TOTAL),
  ]),
  scalar('flatten(lists)', 'Joins the lists in a list.', [hosted(flattenRule, joined)]),
  listFunction(
    'list_sort(list[, order[, nulls]])',
    "The list sorted `'ASC'` or `'DESC'`, with `'NULLS LAST'` or `'NULLS FIRST'`.",
    hosted(
      generic(['list', VARCHAR, VARCHAR], 'list', 1),
      (list: List, order?: string, nulls?: string) => list.toSorted(comparator(order, nulls)),
      { shortcut: ({ args }) => (args.length === 1 ? sortedShort : undefined) },
    ),
  ),
  listFunction(
    'list_reverse_sort(list[, nulls])',
    'The list in descending order.',
    hosted(generic(['list', VARCHAR], 'list', 1), (list: List, nulls?: string) =>
      list.toSorted(comparator('DESC', nulls)),
    ),
  ),
  listFunction(
    'list_grade_up(list[, order[, nulls]])',
    'The positions of the elements in their sorted order.',
    hosted(generic(['list', VARCHAR, VARCHAR], listType(BIGINT), 1), gradeUp),
    'grade_up',
  ),
  listFunction('list_reverse(list)', 'The list backwards.', emitted(generic(['list'], 'list'), reversed, TOTAL)),
  listFunction(
    'list_distinct(list)',
    'The list without NULLs and repeats, in the order in which the elements first occur.',
    hosted(generic(['list'], 'list'), distinct, TOTAL),
  ),
  listFunction(
    'list_unique(list)',
    'The number of different elements that are not NULL.',
    hosted(generic(['list'], UBIGINT), (list: List) => BigInt(distinct(list).length), TOTAL),
  ),
  listFunction(
    'list_intersect(a, b)',
    'The different elements of a that b has too.',
    hosted(
      generic(['list', 'list'], 'list'),
      (a: List | null, b: List | null) => a && distinct(a).filter(among(b ?? [])),
      SEES_NULLS,
    ),
  ),
  listFunction(
    'list_select(list, positions)',
    'The elements at the positions.',
    hosted(generic(['list', listType(BIGINT)], 'list'), (list: List, positions: readonly (bigint | null)[]) =>
      positions.map((position) => list[Number(defined(position, 'A position')) - 1] ?? null),
    ),
  ),
  listFunction(
    'list_where(list, mask)',
    'The elements whose place in the mask is true.',
    hosted(generic(['list', listType(BOOLEAN)], 'list'), (list: List, mask: readonly (boolean | null)[]) =>
      mask.flatMap((keeps, i) => (defined(keeps, 'An element of the mask') ? [list[i] ?? null] : [])),
    ),
  ),
  listFunction(
    'list_resize(list, length[, filler])',
    'Cuts the list, or pads it with NULL or a filler.',
    hosted(
      generic(['list', BIGINT, 'element'], 'list', 2),
      (list: List | null, length: bigint | null, filler: Value = null) => {
        if (length && length < 0n) refuse('The length of a list cannot be negative.');
        return (
          list &&
          Array.from({ length: checkedLength('list_resize', length ?? 0) }, (_, i) =>
            i < list.length ? list[i] : filler,
          )
        );
      },
      SEES_NULLS,
    ),
  ),
  listFunction(
    'list_zip(list, …[, truncate])',
    'A row for each position, up to that of the longest list or else the shortest.',
    zip,
  ),
];
