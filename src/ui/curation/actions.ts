/** The steps in a column's menu. */
import { formatValue } from '../../core/format';
import { fieldName, isNested } from '../../core/nested';
import type { NestedType } from '../../core/types';
import type { MenuItem } from '../controls/menu-item';
import type { Shown } from '../grid/nested-text';
import { between } from '../grid/pages.svelte';
import { freeName } from '../names';
import type { Curation } from './curation.svelte';
import { derive, drop, filter, sort, type Edit, type Made } from './edits';
import { valuesCondition } from './expressions';
import { fieldOf, TRANSFORMS } from './transforms';

const LONGEST_SHOWN = 24;

/** A list gives a row for each element, a map for each entry, and a struct a column for each field. */
function unnested(x: string, name: string, type: NestedType, others: readonly string[]): Made[] {
  if (type.kind === 'list') return [{ name, sql: `unnest(${x})` }];
  const parts =
    type.kind === 'map'
      ? ['key', 'value'].map((part) => ({ name: `${name}_${part}`, sql: `unnest(map_${part}s(${x}))` }))
      : type.fields.map((field, index) => ({ name: fieldName(field, index), sql: fieldOf(x, type, index) }));
  const taken = [...others];
  return parts.map((part) => {
    taken.push(freeName(freeName(part.name, taken) === part.name ? part.name : `${name}_${part.name}`, taken));
    return { ...part, name: taken[taken.length - 1] };
  });
}

export function columnActions(curation: Curation, column: number, cell: Shown | undefined): MenuItem[] {
  const { fields } = curation.whole;
  const { name, type } = fields[column];
  const { dialogs } = curation.workbench;
  const step = (label: string, told: string, edit: () => Edit): MenuItem => ({
    label,
    run: () => curation.take({ label: told, edit: edit(), column }),
  });

  function byValue({ value, timeZone }: Shown, keep: boolean): MenuItem {
    const text = value === null ? null : formatValue(value, type, timeZone);
    const short = text && text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN).toWellFormed()}…` : text;
    const label = `${keep ? 'Keep only' : 'Exclude'} ${short === null ? 'NULL' : `“${short}”`}`;
    return step(label, `${label} in ${name}`, () => filter(column, (x) => valuesCondition(x, type, [text], keep)));
  }

  const groups: (MenuItem | false)[][] = [
    [
      step('Sort ascending', `Sort by ${name}`, () => sort(column, false)),
      step('Sort descending', `Sort by ${name}, descending`, () => sort(column, true)),
      ...(cell ? [byValue(cell, true), byValue(cell, false)] : []),
      {
        label: 'Keep or exclude…',
        run: () => dialogs.show(() => import('./FilterDialog.svelte'), { curation, column }),
      },
    ],
    [
      ...TRANSFORMS.filter(({ fits }) => fits(type)).map((transform) => ({
        label: `${transform.label}…`,
        run: () => dialogs.show(() => import('./TransformDialog.svelte'), { curation, column, transform }),
      })),
      isNested(type) &&
        step('Unnest', `Unnest ${name}`, () =>
          derive(column, (x) => unnested(x, name, type, curation.names.toSpliced(column, 1))),
        ),
      { label: 'Group by…', run: () => dialogs.show(() => import('./GroupDialog.svelte'), { curation, column }) },
    ],
    [
      { label: 'Rename…', run: () => dialogs.show(() => import('./RenameDialog.svelte'), { curation, column }) },
      fields.length > 1 && step('Drop', `Drop ${name}`, () => drop([column])),
      column < fields.length - 1 &&
        step('Drop all to the right', `Drop the columns after ${name}`, () => drop(between(column + 1, fields.length))),
    ],
  ];
  return groups.flatMap((group) =>
    group.filter((item) => item !== false).map((item, index) => ({ ...item, divided: index === 0 })),
  );
}
