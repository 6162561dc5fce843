import { datasourceTables } from '../datasources/system-tables';
import { jobTables } from '../history/system-table';
import { sourceTables } from '../ingest/system-tables';
import { reflectionTables } from '../reflections/system-table';
import { streamTables } from '../streams/system-tables';
import { catalogTables } from './catalog-tables';
import { functionTables } from './function-table';
import { informationSchema } from './information-schema';
import { lineageTables } from './lineage-tables';
import type { SystemTable } from './table';

const systemTables = new Map(
  Object.entries<SystemTable>({
    ...informationSchema,
    ...catalogTables,
    ...datasourceTables,
    ...lineageTables,
    ...functionTables,
    ...reflectionTables,
    ...jobTables,
    ...sourceTables,
    ...streamTables,
  }),
);

export const systemTableNames = [...systemTables.keys()];

export const findSystemTable = (path: readonly string[]): SystemTable | undefined =>
  path.length === 2 ? systemTables.get(path.join('.').toLowerCase()) : undefined;
