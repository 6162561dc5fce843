/** The places where a workspace's records say how hosts are reached. Keys and URLs lie nowhere else. */
import type { Dataset } from '../../catalog/dataset';
import type { Segment } from '../../segments/segment';
import type { Host } from '../../sources/host-options';
import { describeUrl } from '../../sources/http/url';
import type { Origin } from '../../sources/origin';

interface Readdressing {
  readonly host: Host | undefined;
  readonly source: string | undefined;
  /** For a URL as it is fetched, which has the id of its keys for a fragment. */
  readonly fetched: (url: string) => string;
  /** For a URL as the user gave it. */
  readonly given: (url: string) => string;
}

export const isSecret = (url: string): boolean =>
  /^(http|ws)s?:\/\/([^/]*@|[^#]*\?)/i.test(url.trim()) && URL.canParse(url);

export const bare = (url: string): string => (isSecret(url) ? describeUrl(url) : url);

export const originOf = (dataset: Dataset): Origin | undefined =>
  dataset.kind === 'view' ? undefined : dataset.origin;

export function urlsOf(dataset: Dataset): string[] {
  const urls: string[] = [];
  const note = (url: string): string => (urls.push(url), url);
  readdressed(dataset, { host: undefined, source: undefined, fetched: note, given: note });
  return urls;
}

/** The files of a set must not be open. */
export function readdressed(dataset: Dataset, { host, source, fetched, given }: Readdressing): Dataset {
  if (dataset.kind === 'view' || !dataset.origin) return dataset;
  const { origin, table } = dataset;
  const set = origin.set && {
    ...origin.set,
    locations: origin.set.locations.map(given),
    files: origin.set.files.map((file) => ({ ...file, url: fetched(file.url) })),
  };
  const url = set || host?.kind === 'trino' ? given(origin.url) : fetched(origin.url);
  const segments = table.segments.map(({ rowGroup, trino, ...segment }): Segment => ({
    ...segment,
    rowGroup: rowGroup && { ...rowGroup, file: { ...rowGroup.file, url: fetched(rowGroup.file.url) } },
    trino: trino && { ...trino, source: source ?? trino.source },
  }));
  return { ...dataset, origin: { ...origin, url, host, source, set }, table: { ...table, segments } };
}
