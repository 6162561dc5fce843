import type { Catalog } from '../../catalog/catalog';
import type { HostOptions } from '../../sources/host-options';
import type { Added, SourceOptions } from '../../sources/options';
import type { StatementContext } from '../context';
import type { DatasetName, LocalFile } from '../protocol';
import { FetchLimit } from './fetch-limit';
import type { Hosts } from './hosts';

/** Brings files in. The readers, and all that deals with hosts, are downloaded on first use. */
export class Sources {
  readonly limit: FetchLimit;
  readonly openedAt = Date.now();
  /** A file that was last checked no later than this is checked again before it is used. */
  distrustedAt = 0;
  /** Absent until something has needed it. */
  started?: Hosts;

  constructor(
    private readonly catalog: Catalog,
    confirmFetch: (bytes: number, job: string) => Promise<boolean>,
  ) {
    this.limit = new FetchLimit(confirmFetch);
  }

  async hosts(): Promise<Hosts> {
    if (this.started) return this.started;
    const { Hosts } = await import('./hosts');
    return (this.started ??= new Hosts(this.catalog));
  }

  /** A list of texts stands for URLs. */
  async add(
    name: DatasetName,
    source: Blob | readonly string[] | { readonly files: readonly LocalFile[] },
    options: SourceOptions & HostOptions,
    context: StatementContext,
  ): Promise<Added> {
    if (source instanceof Blob) return this.#addFile(name, source, options, context);
    const [hosts, { addLocalFiles, addUrls }] = await Promise.all([this.hosts(), import('./hosts')]);
    return 'files' in source
      ? addLocalFiles(hosts, name, source.files, options, context)
      : addUrls(hosts, name, source, options, context);
  }

  distrust(): void {
    this.distrustedAt = Date.now();
  }

  async #addFile(name: DatasetName, blob: Blob, options: SourceOptions, context: StatementContext): Promise<Added> {
    const [{ add }, { openFile, storeFile }] = await Promise.all([import('./add'), import('./load')]);
    return add(name, options, context, async (readOptions, into) => {
      const fileName = (blob as Partial<File>).name || `the file for "${[name].flat().join('.')}"`;
      const request = { blob, name: fileName, options: readOptions, into, context };
      const loaded = await (options.inPlace && !into ? openFile(request) : storeFile(request));
      if (!loaded.stored) (await this.hosts()).access.localFiles.set(loaded.origin.url, blob);
      return loaded;
    });
  }
}
