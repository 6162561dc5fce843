import type { Lochan } from '../../client';
import { readDashboard, withTile, type Tile } from './dashboard';

export const DASHBOARD_KIND = 'dashboard';

/** Makes the dashboard if there is none of that name. */
export async function addTile(db: Lochan, name: string, tile: Pick<Tile, 'dataset' | 'view'>): Promise<void> {
  const key = { kind: DASHBOARD_KIND, name };
  const stored = (await db.documents.get(key)) ?? { ...key, value: undefined, revision: 0 };
  await db.documents.put({ ...stored, value: withTile(readDashboard(stored.value), tile) });
}
