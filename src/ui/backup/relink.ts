import type { AddOptions, Lochan } from '../../client';
import { partsOf } from '../catalog/paths';

/** Gives a file to the datasets that wait for one of its name. Resolves to their paths, and to what reading it noted. */
export async function relink(
  db: Lochan,
  file: File,
  options: AddOptions,
): Promise<{ paths: string[]; notes: string[] }> {
  const awaiting = await db.rows<{ path: string; in_place: boolean }>(
    'SELECT DISTINCT path, in_place FROM sys.awaited_files WHERE file = ?',
    { params: [file.name] },
  );
  const notes = ['The dataset was waiting for a file of this name.'];
  for (const { path, in_place: inPlace } of awaiting) {
    const mode = inPlace ? { inPlace, replace: true } : { append: true };
    notes.push(...(await db.addFile(partsOf(path), file, { ...options, ...mode })).notes);
  }
  return { paths: awaiting.map(({ path }) => path), notes };
}
