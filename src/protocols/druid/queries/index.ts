import * as v from 'valibot';
import { variants, type Reader } from '../../body';
import { groupByQuery } from './group-by';
import { selectionFields, type Query } from './query';
import { scan } from './scan';
import { search } from './search';
import { segmentMetadata } from './segment-metadata';
import { timeBoundary } from './time-boundary';
import { timeseries } from './timeseries';
import { topN } from './top-n';

const selecting = selectionFields(v.lazy(() => nativeQuery));

const types = { timeseries, topN, groupBy: groupByQuery, scan, search, timeBoundary, segmentMetadata };

export const nativeQuery: Reader<Query> = variants(
  Object.fromEntries(Object.entries(types).map(([type, reader]) => [type, reader(selecting)])),
  { key: 'queryType' },
);
