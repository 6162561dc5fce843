/** An answer as charts: one for each measure, but one for all in a scatter plot. */
import type { Channel, ChartKind, ChartSpec } from '../../charts/spec';
import { formatAmount, FORMATS } from '../model/formats';
import { inPhrase } from '../model/summaries';
import type { Place } from '../queries/cells';
import { zoneFor } from '../queries/conditions';
import type { Tree } from '../queries/groups';
import type { Level } from '../queries/levels';
import type { Key, Look } from '../state/view';
import { periodText } from '../state/wording';
import type { Figure, Sheet } from './sheet';

const topKeys = ({ root }: Tree): Key[] => root.children.map(({ path }) => path[0]);

/** Whether the outermost groups lie along a continuous axis. */
export function isAxis(tree: Tree): boolean {
  const [{ grouping, ranking }] = tree.levels;
  return !!grouping.bins && !ranking.by && topKeys(tree).some((key) => typeof key === 'number');
}

/** With the bins that no row is in, so that a line goes down to zero and does not bridge them. */
function axisKeys(tree: Tree): Key[] {
  const [keys, [level]] = [topKeys(tree), tree.levels];
  const { bins } = level.grouping;
  const starts = keys.filter((key) => typeof key === 'number');
  if (!bins || !isAxis(tree) || level.ranking.having.length > 0) return keys;
  const own = [Math.min(...starts), bins.end(Math.max(...starts))];
  const [from, to] = tree.root.isCut ? own : (bins.extent ?? own);
  const all = new Set(starts);
  for (let at = from, count = 0; at < to; at = bins.end(at)) {
    if (++count > level.ranking.limit) return keys;
    all.add(at);
  }
  return [...[...all].sort((a, b) => a - b), ...keys.filter((key) => typeof key !== 'number')];
}

function measureChannel(field: string, { label, format, hasShare }: Figure): Channel {
  if (hasShare)
    return { field, label: `${label}, share`, type: 'number', format: { style: 'percent', maximumFractionDigits: 1 } };
  const { options } = FORMATS[format];
  return {
    field,
    label,
    type: 'number',
    format:
      format === 'number' || format === 'short' || format === 'decimals'
        ? { ...options, useGrouping: 'always' }
        : (amount: number) => formatAmount(amount, format),
  };
}

const categories = (sheet: Sheet, field: string, level: Level): Channel => ({
  field,
  label: sheet.labelOf(level),
  type: 'category',
  format: (key: Key) => sheet.keyText(level, key),
});

const valueAt = (sheet: Sheet, place: Place, figure: Figure, period: 'amount' | 'earlier' = 'amount'): unknown =>
  figure.hasShare ? sheet.share(place, figure, period) : sheet[period](place, figure);

function scatter(sheet: Sheet): ChartSpec {
  const { levels, tiers } = sheet.answer.rows;
  const [x, y, ...more] = sheet.figures.map((figure) => measureChannel(`m${figure.index}`, figure));
  const rows = tiers[levels.length].map(({ path }) => {
    const place = { row: path, column: [] };
    const amounts = sheet.figures.map((figure) => [`m${figure.index}`, valueAt(sheet, place, figure)]);
    return { place, series: path[0], name: path.at(-1), ...Object.fromEntries(amounts) };
  });
  const series = levels.length > 1 ? categories(sheet, 'series', levels[0]) : undefined;
  return {
    kind: 'scatter',
    rows,
    x,
    y,
    series,
    details: [categories(sheet, 'name', levels[levels.length - 1]), ...more],
  };
}

function heatMap(sheet: Sheet, figure: Figure): ChartSpec {
  const { rows, columns } = sheet.answer;
  const across = axisKeys(columns);
  const cells = topKeys(rows).flatMap((y) =>
    across.map((x) => {
      const place = { row: [y], column: [x] };
      return {
        place,
        x,
        y,
        value: sheet.answer.cell([y], [x]) ? valueAt(sheet, place, figure) : null,
        change: sheet.change(place, figure),
      };
    }),
  );
  return {
    kind: 'heatmap',
    rows: cells,
    x: categories(sheet, 'x', columns.levels[0]),
    y: categories(sheet, 'y', rows.levels[0]),
    value: measureChannel('value', figure),
    details: sheet.isCompared
      ? [
          {
            field: 'change',
            label: 'Change',
            type: 'number',
            format: { style: 'percent', signDisplay: 'exceptZero', maximumFractionDigits: 1 },
          },
        ]
      : [],
  };
}

function alongAxis(sheet: Sheet, look: ChartKind, figure: Figure): ChartSpec {
  const { rows, columns, inquiry } = sheet.answer;
  const [[level], [seriesLevel]] = [rows.levels, columns.levels];
  const { bins, dimension } = level.grouping;
  const isContinuous = isAxis(rows);
  const isTime = isContinuous && dimension.kind === 'time';
  const onAxis = (key: Key): unknown => (isTime ? new Date(Number(key)) : key);
  const hasPlace = (key: Key): boolean => !isContinuous || typeof key === 'number';
  const isKnown = (key: Key): boolean =>
    !bins?.known || typeof key !== 'number' || (bins.end(key) > bins.known[0] && key < bins.known[1]);
  const keys = axisKeys(rows).filter((key) => hasPlace(key) && (sheet.isCompared || isKnown(key)));
  const leftOut = topKeys(rows)
    .filter((key) => !hasPlace(key))
    .map((key) => {
      const amount = formatAmount(sheet.amount({ row: [key], column: [] }, figure), figure.format);
      return `${inPhrase(figure.label)} ${amount} where ${inPhrase(sheet.labelOf(level))} is ${key ?? 'NULL'}`;
    });
  const points = (seriesLevel ? topKeys(columns).map((key) => [key]) : [[]]).flatMap((column) =>
    keys.map((key) => {
      const place = { row: [key], column };
      return {
        place,
        x: onAxis(key),
        end: bins && typeof key === 'number' ? onAxis(bins.end(key)) : null,
        series: column[0],
        y: isKnown(key) ? valueAt(sheet, place, figure) : null,
        earlier: sheet.isCompared ? valueAt(sheet, place, figure, 'earlier') : null,
      };
    }),
  );
  const { comparison, zone } = inquiry.scope;
  return {
    kind: isContinuous ? (look === 'bar' ? 'histogram' : look) : 'bar',
    rows: points,
    x: isContinuous
      ? { field: 'x', label: sheet.labelOf(level), type: isTime ? 'time' : 'number' }
      : categories(sheet, 'x', level),
    y: measureChannel('y', figure),
    end: isContinuous ? 'end' : undefined,
    heading: isContinuous && !isTime ? ({ x }) => sheet.keyText(level, Number(x)) : undefined,
    series: seriesLevel && categories(sheet, 'series', seriesLevel),
    stacked: figure.addsUp && !seriesLevel?.grouping.dimension.isList,
    comparison: comparison && {
      field: 'earlier',
      label: periodText(comparison.period, zoneFor(comparison.dimension, zone)),
    },
    timeZone: zoneFor(dimension, zone).name,
    source: leftOut.length > 0 ? `Not drawn: ${leftOut.join(', ')}` : undefined,
  };
}

export type ChartLook = Exclude<Look, 'totals' | 'table' | 'pivot'>;

export const isChart = (look: Look): look is ChartLook => look !== 'totals' && look !== 'table' && look !== 'pivot';

/** Each row has the `place` of its cell. */
export function chartsOf(sheet: Sheet, look: ChartLook): ChartSpec[] {
  if (look === 'scatter') return [scatter(sheet)];
  return sheet.figures.map((figure) => (look === 'heatmap' ? heatMap(sheet, figure) : alongAxis(sheet, look, figure)));
}
