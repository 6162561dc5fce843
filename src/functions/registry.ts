import { present } from '../core/errors';
import { basicAggregates } from './aggregates/basic';
import { collectedAggregates } from './aggregates/collected';
import { foldAggregates } from './aggregates/folds';
import { momentAggregates } from './aggregates/moments';
import { quantileAggregates } from './aggregates/quantiles';
import { conditionalFunctions } from './conditional';
import type { AggregateOverload, Overload, ScalarOverload, SqlFunction } from './definition';
import { multiValueFunctions } from './druid/lists';
import { sequenceAggregates } from './druid/sequences';
import { druidTimeFunctions } from './druid/time';
import { hashingFunctions } from './hashing';
import { jsonConstructionFunctions } from './json/construction';
import { documentFunctions } from './json/documents';
import { extractionFunctions } from './json/extraction';
import { accessFunctions } from './lists/access';
import { jsonRowFunctions } from './json/rows';
import { listFunctions } from './lists/lists';
import { mapFunctions } from './lists/maps';
import { seriesListFunctions } from './lists/series';
import { textListFunctions } from './lists/text';
import { vectorFunctions } from './lists/vectors';
import { recordLevels } from './levels';
import { bitFunctions } from './numbers/bits';
import { mathFunctions } from './numbers/math';
import { roundingFunctions } from './numbers/rounding';
import { operators } from './operators';
import { sketchFunctions } from './sketches';
import { caseFunctions } from './text/case';
import { concatenationFunctions } from './text/concatenation';
import { encodingFunctions } from './text/encoding';
import { formattingFunctions } from './text/formatting';
import { likeFunctions } from './text/like';
import { regexpFunctions } from './text/regexp';
import { searchFunctions } from './text/search';
import { shapingFunctions } from './text/shaping';
import { similarityFunctions } from './text/similarity';
import { sliceFunctions } from './text/slices';
import { timeBucket } from './time/buckets';
import { constructionFunctions } from './time/construction';
import { differenceFunctions } from './time/differences';
import { intervalFunctions } from './time/intervals';
import { partFunctions } from './time/parts';
import { pictureFunctions } from './time/pictures';
import { strftimeFunctions } from './time/strftime';
import { strptimeFunctions } from './time/strptime';
import { dateTrunc } from './time/truncation';
import { zoneFunctions } from './time/zones';
import { windowFunctions } from './windows';

/** Every function, under the headings of the manual. */
export const topics: Readonly<Record<string, readonly SqlFunction[]>> = {
  Arithmetic: [...operators, ...roundingFunctions],
  Mathematics: mathFunctions,
  Bits: bitFunctions,
  'Conditions and types': conditionalFunctions,
  Text: [...concatenationFunctions, ...sliceFunctions, ...caseFunctions, ...searchFunctions, ...shapingFunctions],
  Patterns: [...likeFunctions, ...regexpFunctions],
  Similarity: similarityFunctions,
  'Formatting and encoding': [...formattingFunctions, ...encodingFunctions],
  'Hashes and UUIDs': hashingFunctions,
  'Dates and times': [
    ...zoneFunctions,
    dateTrunc,
    timeBucket,
    ...differenceFunctions,
    ...constructionFunctions,
    ...strftimeFunctions,
    ...strptimeFunctions,
    ...pictureFunctions,
  ],
  'Parts of dates': partFunctions,
  "Druid's times": druidTimeFunctions,
  Intervals: intervalFunctions,
  Lists: [...listFunctions, ...seriesListFunctions, ...textListFunctions, ...vectorFunctions],
  "Druid's multi-value dimensions": multiValueFunctions,
  'Maps and structs': mapFunctions,
  JSON: [...extractionFunctions, ...documentFunctions, ...jsonConstructionFunctions, ...jsonRowFunctions],
  Stripes: [recordLevels],
  'Looking into lists, structs and maps': accessFunctions,
  Aggregates: [...basicAggregates, ...foldAggregates, ...collectedAggregates],
  'Sequences of events': sequenceAggregates,
  Statistics: [...quantileAggregates, ...momentAggregates],
  Sketches: sketchFunctions,
  'Window functions': windowFunctions,
};

export const allFunctions: readonly SqlFunction[] = Object.values(topics).flat();

const byName = new Map(
  allFunctions.flatMap((entry) => [entry.name, ...(entry.aliases ?? [])].map((name) => [name, entry] as const)),
);

/** Those of an application's modules, by name. */
export const addedFunctions = new Map<string, SqlFunction>();

const named = (name: string): SqlFunction | undefined => byName.get(name) ?? addedFunctions.get(name);

/** By its name or an alias, in any case. */
export const findFunction = (name: string): SqlFunction | undefined => named(name.toLowerCase());

function overloadOf(kind: SqlFunction['kind'], name: string, index: number): Overload {
  const entry = named(name);
  const overload = entry?.kind === kind && 'overloads' in entry ? entry.overloads[index] : undefined;
  return present(overload, `an overload of the ${kind} function ${name}`);
}

export const scalarOverload = (name: string, index: number): ScalarOverload =>
  overloadOf('scalar', name, index) as ScalarOverload;
export const aggregateOverload = (name: string, index: number): AggregateOverload =>
  overloadOf('aggregate', name, index) as AggregateOverload;
