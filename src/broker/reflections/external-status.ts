import type { Snapshot } from '../../catalog/catalog';
import type { ExternalTarget, Reflection } from '../../catalog/reflection';

/** The targets that the last query to consider them could not use. Only a query checks one, since that takes requests. */
export const outOfSync = new WeakSet<ExternalTarget>();

export function externalStatus({ enabled, external }: Reflection, { datasets }: Snapshot): string {
  if (!enabled) return 'DISABLED';
  if (!external || (external.datasetId && !datasets.has(external.datasetId))) return 'INVALID';
  return outOfSync.has(external) ? 'OUT_OF_SYNC' : 'CAN_ACCELERATE';
}
