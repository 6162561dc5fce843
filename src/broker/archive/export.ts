import { pathName } from '../../catalog/path';
import { toRecords } from '../../catalog/records';
import { Snapshot } from '../../catalog/snapshot';
import { LochanError } from '../../core/errors';
import { parseHead } from '../../segments/format';
import type { Segment } from '../../segments/segment';
import { checkRules, FLAG } from '../../sources/check-options';
import type { StatementContext } from '../context';
import type { WorkspaceExport } from '../protocol';
import { contentsOf } from './contents';
import { FrameWriter, type Summary } from './frames';

/** Nothing, where the first chunk is damaged. Damage to a column travels with its checksum, and is found when it is read. */
function chunkNumbers(head: ArrayBuffer): number[] | undefined {
  try {
    return [...parseHead(head).directory.chunks.keys()];
  } catch (error) {
    if (error instanceof LochanError) return undefined;
    throw error;
  }
}

/** Sends the workspace as one commit left it, a segment at a time, and as fast as the page takes it. */
export async function exportWorkspace(options: WorkspaceExport, context: StatementContext): Promise<void> {
  checkRules(options, { definitionsOnly: FLAG });
  const { snapshot, store, signal } = context;
  const hasRows = !options.definitionsOnly;
  const records = toRecords(Snapshot.empty, contentsOf(snapshot, hasRows));

  async function chunksOf(segment: string): Promise<ArrayBuffer[]> {
    const [head] = await store.chunks.read(segment, [0]);
    const numbers = head && chunkNumbers(head);
    const chunks = [head, ...(numbers ? await store.chunks.read(segment, numbers.slice(1)) : [undefined])];
    if (chunks.every((chunk) => chunk !== undefined)) return chunks;
    const owners = [...snapshot.datasets.values()].filter(
      (dataset) => dataset.kind === 'table' && dataset.table.segments.some(({ id }) => id === segment),
    );
    throw new LochanError(
      'storage',
      `Stored data of "${owners.map(({ path }) => pathName(path))}" is damaged. Drop or replace that table, or export only the definitions.`,
    );
  }

  const name = `${context.options.workspace}${hasRows ? '' : '-definitions'}.lochan`;
  await context.send({ name, type: 'application/octet-stream' });
  const writer = new FrameWriter((piece) => context.send(piece));
  await writer.value({ recordCount: records.size, hasRows } satisfies Summary);
  for (const record of records) await writer.value(record);
  const segments = [...records].flatMap(([key, value]) => (key.startsWith('segment/') ? [value as Segment] : []));
  for (const [done, { id }] of segments.entries()) {
    signal.throwIfAborted();
    for (const chunk of await chunksOf(id)) await writer.bytes(new Uint8Array(chunk));
    context.report({ fraction: (done + 1) / segments.length });
  }
  await writer.flush();
  await context.send(null);
}
