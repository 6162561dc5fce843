import * as v from 'valibot';
import { requireTable } from '../../../broker/writes/target';
import type { StoredTable } from '../../../catalog/dataset';
import type { TimedSegment } from '../../../catalog/datasource';
import type { TableColumn } from '../../../catalog/table';
import { countRows, summarize } from '../../../segments/statistics';
import { quoteString } from '../../../sql/names';
import { flag, inert, invalid, name, read, shape, variants, word, type Reader } from '../../body';
import type { Session } from '../../session';
import { condensed, ETERNITY, interval, intervals, spellTime, type Interval } from '../intervals';
import { columnTerm, TIME, typeNameOf } from '../terms';
import { overlaps, timesIn, unbucketed, type Query, type SelectionFields } from './query';

const analysis = word(
  'cardinality',
  'interval',
  'minmax',
  'size',
  'timestampSpec',
  'queryGranularity',
  'aggregators',
  'rollup',
);
type Analyses = readonly v.InferOutput<typeof analysis>[];

const toInclude = variants<(column: string) => boolean>({
  all: shape({}, () => () => true),
  none: shape({}, () => () => false),
  list: shape({ columns: v.array(name) }, (spec) => (column) => spec.columns.includes(column)),
});

function analyzeColumn({ field, type }: TableColumn, segments: readonly TimedSegment[], analyses: Analyses): object {
  const value = columnTerm('', type);
  const signature = typeNameOf(value);
  const isText = value.kind === 'string';
  const { min = null, max = null, nullCount, byteCount } = summarize(segments, field);
  // As in Druid, it is that of the largest dictionary, in which NULL has an entry.
  const cardinality = segments.reduce((most, { statistics }) => {
    const { distinctCount, nullCount = 1, leaves = {} } = statistics[field] ?? {};
    return Math.max(
      most,
      Math.round(distinctCount ?? Object.values(leaves)[0]?.distinctCount ?? 0) + Math.sign(nullCount),
    );
  }, 0);
  const hasBounds = type.kind === 'varchar' && analyses.includes('minmax');
  return {
    typeSignature: signature,
    type: signature.replace(/^COMPLEX<(.*)>$/, '$1'),
    hasMultipleValues: isText && value.isList,
    hasNulls: nullCount !== 0,
    size: analyses.includes('size') ? byteCount : 0,
    cardinality: isText ? (analyses.includes('cardinality') ? cardinality : 0) : null,
    minValue: hasBounds ? min : null,
    maxValue: hasBounds ? max : null,
    errorMessage: null,
  };
}

const sketchAggregators = {
  hll: 'HLLSketchMerge',
  theta: 'thetaSketch',
  quantile: 'quantilesDoublesSketch',
  histogram: 'fixedBucketsHistogram',
};

/** The aggregators that combine the values of the metrics. */
function aggregatorsOf({ table, datasource }: StoredTable): object {
  const metrics = table.columns.flatMap(({ field, name, type }) => {
    const merge = datasource?.rollup?.metrics.find((metric) => metric.field === field)?.merge;
    const isTimed = type.kind === 'struct';
    const scalar = typeNameOf(columnTerm('', isTimed ? type.fields[type.fields.length - 1].type : type)).toLowerCase();
    const suffixes: Record<string, string> = isTimed
      ? { min: 'First', max: 'Last' }
      : { sum: 'Sum', min: 'Min', max: 'Max' };
    const kind = type.sketch ? sketchAggregators[type.sketch] : merge && scalar + (suffixes[merge] ?? 'Any');
    return merge ? [[name, { type: kind, name, fieldName: name }]] : [];
  });
  return Object.fromEntries(metrics) as object;
}

export const segmentMetadata = ({ dataSource, descending, context }: SelectionFields): Reader<Query> =>
  shape(
    {
      ...unbucketed,
      dataSource,
      descending,
      context,
      intervals: v.optional(intervals, ETERNITY),
      toInclude: v.optional(toInclude, { type: 'all' }),
      merge: flag(),
      analysisTypes: v.optional(v.array(analysis), ['cardinality', 'interval', 'minmax']),
      // All segments of a datasource have the same aggregators.
      ...inert('aggregatorMergeStrategy lenientAggregatorMerge usingDefaultInterval'),
    },
    (spec): Query => {
      const asked = <T>(type: Analyses[number], value: T): T | null =>
        spec.analysisTypes.includes(type) ? value : null;

      function analyze(
        dataset: StoredTable,
        id: string,
        segments: readonly TimedSegment[],
        spans: readonly Interval[],
      ): string {
        const { table, datasource } = dataset;
        const columns = table.columns
          .filter(({ field, name }) => spec.toInclude(name) && segments.some(({ statistics }) => field in statistics))
          .map((column) => [
            column.field === datasource?.time ? TIME : column.name,
            analyzeColumn(column, segments, spec.analysisTypes),
          ]);
        const grain = datasource?.rollup?.granularity ?? 'none';
        return JSON.stringify({
          id,
          intervals: asked(
            'interval',
            condensed(spans).map(({ start, end }) => `${spellTime(start)}/${spellTime(end)}`),
          ),
          columns: Object.fromEntries(columns) as object,
          size:
            asked(
              'size',
              table.columns.reduce((size, { field }) => size + summarize(segments, field).byteCount, 0),
            ) ?? 0,
          numRows: countRows(segments),
          aggregators: asked('aggregators', aggregatorsOf(dataset)),
          timestampSpec: asked('timestampSpec', { column: TIME, format: 'millis', missingValue: null }),
          queryGranularity: asked(
            'queryGranularity',
            grain === 'none' || grain === 'all' ? { type: grain } : grain.toUpperCase(),
          ),
          rollup: asked('rollup', datasource?.rollup !== undefined),
        });
      }

      async function answer(session: Session): Promise<string[]> {
        const { dataset: named } = await spec.dataSource(session, 't');
        if (named?.kind !== 'table') throw invalid('segmentMetadata needs a stored table. Use DESCRIBE for any other.');
        session.scope.job.use(named);
        const listed = await session.values(
          `SELECT segment_id, "start" || '/' || "end" FROM sys.segments WHERE dataset_id = ${quoteString(named.id)}`,
        );
        // Reading a system table has moved the snapshot on.
        const dataset = requireTable(session.scope.snapshot, named);
        const times = dataset.datasource ? undefined : timesIn(dataset);
        const found = dataset.table.segments
          .map((segment, index) => {
            const [id, span] = listed[index] as string[];
            return { id, segment, ...(times?.find((held) => held.segment === segment) ?? read(interval, span)) };
          })
          .filter((held) => spec.intervals.some((asked) => overlaps(asked, held)));
        if (!spec.merge || found.length < 2)
          return found.map((held) => analyze(dataset, held.id, [held.segment], [held]));
        return [
          analyze(
            dataset,
            'merged',
            found.map(({ segment }) => segment),
            found,
          ),
        ];
      }

      return { context: spec.context, answer };
    },
  );
