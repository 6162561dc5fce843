import type { HostOptions } from '../../../sources/host-options';
import { hasSet } from '../../../sources/sets/file-set';
import { isFolder, locate } from '../../../sources/listing/location';
import type { ReadOptions } from '../../../sources/options';
import type { StatementContext } from '../../context';
import { fetchUrl, type Fetched } from '../load';
import { splitOptions, type Access } from './access';
import { describeSet } from './discovery';

/** For a preview: a file that is read by ranges, or else the start of a text. Of many files, it is the first. */
export async function peek(
  access: Access,
  text: string,
  given: ReadOptions & HostOptions,
  context: StatementContext,
  mostBytes: number,
): Promise<Fetched> {
  const [hostOptions, { format }] = splitOptions(given);
  const host = access.hostFor(hostOptions);
  const location = locate(text, host);
  const target = { locations: [text], options: { format }, host };
  const listed = location.isGlob || isFolder(location) ? await describeSet(target, context.signal) : undefined;
  const url = hasSet(listed?.origin) ? listed.origin.set.files[0].url : location.url;
  return fetchUrl(url, { format }, context, { mayStay: true, mostBytes });
}
