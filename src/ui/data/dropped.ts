import type { LocalFile } from './imports.svelte';

async function filesUnder(entry: FileSystemEntry): Promise<LocalFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: LocalFile[][] = [];
  // A reader gives a folder's entries some at a time, and then none.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files.flat();
    files.push(...(await Promise.all(entries.map(filesUnder))));
  }
}

/** The files of a drop, and for each of its folders all the files in that. It must be called during the event. */
export function droppedItems({ items }: DataTransfer): { files: File[]; folders: Promise<LocalFile[]>[] } {
  const all = [...items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  return {
    files: all.flatMap(({ entry, file }) => (file && !entry?.isDirectory ? file : [])),
    folders: all.flatMap(({ entry }) => (entry?.isDirectory ? filesUnder(entry) : [])),
  };
}
