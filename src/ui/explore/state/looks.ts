/** The kinds of view, which splits each suits, and where it puts them. */
import { fieldIn, type Dimension, type Model } from '../model/fields';
import type { Look, Split, View } from './view';

/** Whether it cuts an axis into ranges. */
export const isBinned = ({ bin }: Split, { kind, isContinuous }: Dimension): boolean =>
  kind === 'number' && bin !== undefined ? bin !== 'none' : isContinuous;

interface Shape {
  readonly splits: number;
  /** How many of the splits have bins in their own order. */
  readonly axes: number;
  readonly measures: number;
}

const alongAxis = ({ splits, axes }: Shape): boolean => splits <= 2 && axes > 0;
const NEEDS_AXIS = 'Split by a time or a number, and at most one thing more';

export const LOOKS: Readonly<Record<Look, { label: string; suits: (shape: Shape) => boolean; needs: string }>> = {
  totals: { label: 'Totals', suits: ({ splits }) => splits === 0, needs: 'Remove every split' },
  table: { label: 'Table', suits: ({ splits }) => splits > 0, needs: 'Add a split' },
  pivot: { label: 'Pivot', suits: ({ splits }) => splits > 1, needs: 'Split by two things or more' },
  line: { label: 'Line', suits: alongAxis, needs: NEEDS_AXIS },
  area: { label: 'Area', suits: alongAxis, needs: NEEDS_AXIS },
  bar: { label: 'Bar', suits: ({ splits }) => splits === 1 || splits === 2, needs: 'Split by one or two things' },
  heatmap: { label: 'Heat map', suits: ({ splits }) => splits === 2, needs: 'Split by two things' },
  scatter: {
    label: 'Scatter',
    suits: ({ splits, measures }) => (splits === 1 || splits === 2) && measures > 1,
    needs: 'Split by one or two things, and choose two measures',
  },
};

const axesOf = ({ splits }: View, model: Model): Split[] =>
  splits.filter(
    (split) => isBinned(split, fieldIn(model.dimensions, split.dimension)) && split.sort?.measure === undefined,
  );

export const suitsView = (look: Look, view: View, model: Model): boolean =>
  LOOKS[look].suits({ splits: view.splits.length, axes: axesOf(view, model).length, measures: view.measures.length });

/** A line or an area makes an axis of a time or a number that was ranked, as years are. */
export function withLook(view: View, look: Look, model: Model): View {
  if (look === 'totals') return { ...view, look: undefined, splits: [] };
  if (LOOKS[look].suits !== alongAxis || axesOf(view, model).length > 0) return { ...view, look };
  const kindOf = ({ dimension }: Split): Dimension['kind'] => fieldIn(model.dimensions, dimension).kind;
  const axis =
    view.splits.find((split) => kindOf(split) === 'time') ?? view.splits.find((split) => kindOf(split) === 'number');
  const inOrder = (split: Split): Split => ({
    ...split,
    sort: undefined,
    limit: undefined,
    bin: kindOf(split) === 'number' && typeof split.bin !== 'number' ? 'auto' : split.bin,
  });
  return { ...view, look, splits: view.splits.map((split) => (split === axis ? inOrder(split) : split)) };
}

/** The chosen one where it suits. */
export function lookOf(view: View, model: Model): Look {
  if (view.look && suitsView(view.look, view, model)) return view.look;
  if (view.splits.length === 0) return 'totals';
  if (!suitsView('line', view, model)) return 'table';
  return axesOf(view, model).some(({ dimension }) => fieldIn(model.dimensions, dimension).kind === 'time')
    ? 'line'
    : 'bar';
}

/** Rows nest within one another, and so do columns. Each column crosses every row. A chart's series are its columns. */
export interface Layout {
  readonly rows: readonly Split[];
  readonly columns: readonly Split[];
}

export function layoutOf(view: View, model: Model): Layout {
  const [look, { splits }] = [lookOf(view, model), view];
  let columns: Split[] = [];
  if (look === 'pivot') {
    columns = splits.filter(({ across }) => across);
    if (columns.length % splits.length === 0) columns = splits.slice(-1);
  } else if (look === 'heatmap') {
    columns = [axesOf(view, model).at(-1) ?? splits[1]];
  } else if (look === 'line' || look === 'area' || look === 'bar') {
    const axes = axesOf(view, model);
    const along =
      axes.find(({ dimension }) => fieldIn(model.dimensions, dimension).kind === 'time') ?? axes[0] ?? splits[0];
    columns = splits.filter((split) => split !== along);
  }
  return { rows: splits.filter((split) => !columns.includes(split)), columns };
}
