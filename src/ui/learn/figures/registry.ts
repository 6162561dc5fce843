import type { Component } from 'svelte';
import { MOST_WORKERS } from '../format/lesson';
import type { FigureProps } from './figure.svelte';
import { GRAINS } from './segments/grains';

export interface FigureEntry {
  /** Its heading, unless the block gives a `title`. */
  readonly title: string;
  /** Each option's default, or null where the block must give it. */
  readonly options?: Readonly<Record<string, string | null>>;
  /** The options that take one of some words, or a whole number from the first to the second. */
  readonly choices?: Readonly<Record<string, readonly string[]>>;
  readonly ranges?: Readonly<Record<string, readonly [number, number]>>;
  /** The options that list columns or fields of `table`. */
  readonly columns?: readonly string[];
  /** Whether the block's body is SQL, which the learner can edit above the picture. */
  readonly takesSql?: boolean;
  readonly load: () => Promise<{ default: Component<FigureProps> }>;
}

/** The figures that a lesson can show, by the name in its block. */
export const FIGURES: Readonly<Record<string, FigureEntry>> = {
  stripes: { title: 'Stripes', options: { table: null }, load: () => import('./nested/Stripes.svelte') },
  assembly: {
    title: 'The assembly machine',
    options: { table: null, fields: '' },
    columns: ['fields'],
    load: () => import('./nested/Assembly.svelte'),
  },
  matching: { title: 'Which reflection answers?', takesSql: true, load: () => import('./reflections/Matching.svelte') },
  starflake: {
    title: 'Proven joins',
    options: { reflection: null },
    takesSql: true,
    load: () => import('./reflections/Starflake.svelte'),
  },
  'refresh-order': { title: 'The last refresh', load: () => import('./reflections/RefreshOrder.svelte') },
  'sketch-error': {
    title: 'Size against error',
    options: { table: null, column: null },
    columns: ['column'],
    load: () => import('./sketches/SketchError.svelte'),
  },
  'distinct-sum': {
    title: 'Adding and merging',
    options: { table: null, column: null, by: null },
    columns: ['column', 'by'],
    load: () => import('./sketches/DistinctSum.svelte'),
  },
  rollup: {
    title: 'Rollup',
    options: { table: null, by: 'hour', without: '' },
    choices: { by: Object.keys(GRAINS) },
    columns: ['without'],
    load: () => import('./segments/Rollup.svelte'),
  },
  dictionary: {
    title: 'Dictionary and bitmaps',
    options: { table: null, column: '' },
    columns: ['column'],
    load: () => import('./segments/Dictionary.svelte'),
  },
  bitmaps: {
    title: 'A filter on bitmaps',
    options: { table: null },
    takesSql: true,
    load: () => import('./segments/Filter.svelte'),
  },
  'hand-off': { title: 'The hand-off', options: { table: null }, load: () => import('./segments/HandOff.svelte') },
  syntax: { title: 'Syntax tree', takesSql: true, load: () => import('./query/Syntax.svelte') },
  rewrites: { title: 'Rewrites', takesSql: true, load: () => import('./query/Rewrites.svelte') },
  fragments: { title: 'Fragments', takesSql: true, load: () => import('./query/Fragments.svelte') },
  wasm: { title: 'Generated Wasm', takesSql: true, load: () => import('./query/Wasm.svelte') },
  'serving-tree': {
    title: 'Serving tree',
    options: { table: null },
    takesSql: true,
    load: () => import('./tree/ServingTree.svelte'),
  },
  straggler: {
    title: 'A straggler',
    options: { slow: '2' },
    ranges: { slow: [1, MOST_WORKERS] },
    takesSql: true,
    load: () => import('./tree/Straggler.svelte'),
  },
  'early-return': {
    title: 'An early answer',
    options: { slow: '2', percent: '98' },
    ranges: { slow: [1, MOST_WORKERS], percent: [50, 100] },
    takesSql: true,
    load: () => import('./tree/EarlyReturn.svelte'),
  },
};
