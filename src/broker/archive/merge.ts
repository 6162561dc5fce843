/** Puts what a file holds into a workspace. Names decide what the two have in common. */
import type { Dataset } from '../../catalog/dataset';
import { documentKey } from '../../catalog/document';
import type { Draft } from '../../catalog/draft';
import { folderKey, type Source } from '../../catalog/folder';
import { pathName } from '../../catalog/path';
import type { DatasetVersion, ExternalTarget } from '../../catalog/reflection';
import { LochanError } from '../../core/errors';
import { newId } from '../../core/ids';
import { LOCAL_SCHEME } from '../../sources/leaf';
import { sameName } from '../ingest/import';
import type { WorkspaceImport } from '../protocol';
import { bare, originOf } from './addresses';
import { adopted, withOwnKeyId } from './adoption';
import type { Archive } from './records';

const hasStoredRows = (dataset?: Dataset): boolean => dataset?.kind === 'table' && dataset.table.segments.length > 0;

/** A file that was added in place comes with nothing but its name and columns. */
const isEmpty = (dataset: Dataset): boolean =>
  dataset.kind === 'table' ? !hasStoredRows(dataset) : !!originOf(dataset)?.url.startsWith(LOCAL_SCHEME);

export class Merger {
  /** The names that both have, and those of them that stay as the workspace has them. */
  readonly clashes: string[] = [];
  readonly kept: string[] = [];
  /** For each id in the file, the one that it has here. */
  readonly #ids = new Map<string, string>();
  readonly #sources = new Map<string, Source>();

  constructor(
    private readonly archive: Archive,
    private readonly draft: Draft,
    private readonly existing: WorkspaceImport['existing'],
  ) {
    this.#folders();
    for (const dataset of archive.contents.datasets.values()) this.#dataset(dataset);
    this.#reflections();
    this.#streams();
    this.#documents();
    this.#remarks(archive.contents.notes, draft.snapshot.notes, draft.notes);
    this.#remarks(archive.contents.policies, draft.snapshot.policies, draft.policies);
  }

  /** Whether the file's thing of this name is taken. */
  #takes(name: string, holder: unknown, mayReplace = true): boolean {
    if (!holder) return true;
    const takes = mayReplace && this.existing === 'replace';
    this.clashes.push(name);
    if (!takes) this.kept.push(name);
    return takes;
  }

  #here(id: string | undefined): string | undefined {
    return id && this.#ids.get(id);
  }

  /** A source that is there stays, with its keys. */
  #folders(): void {
    const placeOf = (source?: Source): string => `${source && bare(source.url)} ${source?.host.endpoint}`;
    for (const { path, source } of this.archive.contents.folders.values()) {
      const holder = this.draft.snapshot.findFolder(path);
      if (holder && placeOf(holder.source) !== placeOf(source))
        throw new LochanError(
          'already_exists',
          `"${path[0]}" stands for another place in this workspace than in the file, so nothing was imported. Rename or drop it first.`,
        );
      const made = this.draft.makeFolder(path);
      if (!source) continue;
      const id = newId();
      const own = holder?.source ?? { ...source, id, host: withOwnKeyId(source.host, id) };
      if (!holder) this.draft.folders.set(folderKey(made), { path: made, source: own });
      this.#sources.set(source.id, own);
    }
  }

  /** One that is replaced keeps its id, and so its own reflections and documents. */
  #dataset(dataset: Dataset): void {
    const { draft } = this;
    const holder = draft.snapshot.find(dataset.path);
    const id = holder?.id ?? newId();
    this.#ids.set(dataset.id, id);
    const wouldEmpty = hasStoredRows(holder) && (!this.archive.hasRows || isEmpty(dataset));
    if (!this.#takes(pathName(dataset.path), holder, !wouldEmpty)) return;
    const source = this.#sources.get(originOf(dataset)?.source ?? '');
    draft.put(adopted(dataset, { id, path: draft.pathFor(dataset.path) }, draft.commit, source));
  }

  #reflections(): void {
    const { draft } = this;
    for (const reflection of this.archive.contents.reflections.values()) {
      const { name, materialization: built, external } = reflection;
      const datasetId = this.#here(reflection.datasetId);
      const holder = [...draft.snapshot.reflections.values()].find(
        (other) => other.datasetId === datasetId && sameName(other.name, name),
      );
      if (!datasetId || !this.#takes(`the reflection ${name}`, holder)) continue;
      if (holder) draft.dropReflection(holder.id);
      // It is out of date, since no dataset has this version, and so it is built as any such reflection is.
      const inputs = [{ id: datasetId, version: '0:0' }];
      const materialization = built && { ...built, inputs, table: { ...built.table, id: newId() } };
      const id = newId();
      draft.putReflection({
        ...reflection,
        id,
        datasetId,
        materialization,
        external: external && this.#target(external),
      });
    }
  }

  /** What the user vouched for holds only where all of it came with its rows. */
  #target(external: ExternalTarget): ExternalTarget {
    const { vouched } = external;
    const now = ({ id }: DatasetVersion): Dataset | undefined => this.draft.datasets.get(this.#here(id) ?? '');
    const moved = (input: DatasetVersion): DatasetVersion => {
      const { id = input.id, version = input.version } = now(input) ?? {};
      const isCurrent = input.url || this.archive.contents.datasets.get(input.id)?.version === input.version;
      return { ...input, id, version: isCurrent ? version : '0:0' };
    };
    const holds =
      this.archive.hasRows &&
      vouched &&
      [...vouched.inputs, ...vouched.targets].every((input) => input.url ?? now(input));
    return {
      ...external,
      datasetId: this.#here(external.datasetId) ?? external.datasetId,
      vouched: holds ? { inputs: vouched.inputs.map(moved), targets: vouched.targets.map(moved) } : undefined,
    };
  }

  /** A stream's position is that of its table's rows, so it comes only with them. None starts unasked. */
  #streams(): void {
    const { draft } = this;
    for (const stream of this.archive.contents.streams.values()) {
      const holder = [...draft.snapshot.streams.values()].find(({ name }) => sameName(name, stream.name));
      const [tableId, rejectsId] = [this.#here(stream.tableId), this.#here(stream.rejectsId)];
      const hasItsTable = !tableId || draft.datasets.has(tableId);
      if (!this.#takes(`the stream ${stream.name}`, holder ?? !hasItsTable, hasItsTable)) continue;
      if (holder) draft.streams.set(holder.id, undefined);
      const [id, host] = [newId(), withOwnKeyId(stream.host)];
      draft.streams.set(id, { ...stream, id, tableId, rejectsId, host, revision: draft.commit, status: 'PAUSED' });
    }
  }

  /** A document may name datasets by their ids, as a dashboard does. */
  #documents(): void {
    const { draft } = this;
    for (const given of this.archive.contents.documents.values()) {
      const json = given.json.replace(/(?<=")[\da-f]{24}(?=")/g, (id) => this.#here(id) ?? id);
      const document = { ...given, json, datasetId: this.#here(given.datasetId), revision: draft.commit };
      const holder = draft.snapshot.documents.get(documentKey(document));
      if (holder?.json !== json && this.#takes(`the ${given.kind} ${given.name}`, holder))
        draft.documents.set(documentKey(document), document);
    }
  }

  /** Notes and policies, whose keys are the ids of datasets or the names of folders. */
  #remarks<T>(given: ReadonlyMap<string, T>, own: ReadonlyMap<string, T>, edits: Map<string, T | undefined>): void {
    for (const [id, value] of given) {
      const key = this.#here(id) ?? id;
      if (this.existing === 'replace' || !own.has(key)) edits.set(key, value);
    }
  }
}
