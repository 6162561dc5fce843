/** Asking a host whether files are as they were described. */
import { LochanError } from '../../../core/errors';
import { presentSignature } from '../../../sources/http/download';
import { RemoteFile } from '../../../sources/http/remote-file';
import { ONE_LOOK, silent, type Patience } from '../../../sources/http/request';
import { sizeIn } from '../../../sources/http/signature';
import type { ListedFile } from '../../../sources/origin';
import { hasSet } from '../../../sources/sets/file-set';
import { listAll } from './discovery';
import type { Holder } from './holder';
import { inPool } from './pool';

export interface Change {
  /** The files of a set as they are now. */
  readonly listed: readonly ListedFile[];
  /** The URLs of files that have changed, where no listing tells. */
  readonly urls: ReadonlySet<string>;
}

interface Version {
  readonly url: string;
  readonly signature: string;
  readonly stored: boolean;
}

async function hasChanged(
  { url, signature, stored }: Version,
  patience: Patience,
  jobSignal: AbortSignal,
): Promise<boolean> {
  const limit = patience === ONE_LOOK ? [AbortSignal.timeout(patience.silenceMs)] : [];
  const signal = AbortSignal.any([jobSignal, ...limit]);
  try {
    if (stored) return (await presentSignature(url, patience, signal)) !== signature;
    await RemoteFile.open({ url, size: sizeIn(signature), signature }, patience, signal);
    return false;
  } catch (error) {
    jobSignal.throwIfAborted();
    if (error instanceof LochanError && error.code === 'source_changed') return true;
    throw limit[0]?.aborted ? silent(url, patience) : error;
  }
}

/** Gives nothing where all is as it was, and throws where the host does not tell. No file is read for it. */
export async function look(
  { origin, table }: Holder,
  patience: Patience,
  signal: AbortSignal,
): Promise<Change | undefined> {
  const urls = new Set<string>();
  if (!hasSet(origin)) {
    return (await hasChanged({ ...origin, stored: table.stored }, patience, signal)) ? { listed: [], urls } : undefined;
  }
  const { files } = origin.set;
  const listed = await listAll(origin, patience, signal);
  await inPool(files, async ({ url, tag, opened }) => {
    if (!tag && opened && (await hasChanged({ ...opened, url }, patience, signal))) urls.add(url);
  });
  const isSame =
    listed.length === files.length && listed.every(({ url, tag }, i) => url === files[i].url && tag === files[i].tag);
  return isSame && urls.size === 0 ? undefined : { listed, urls };
}
