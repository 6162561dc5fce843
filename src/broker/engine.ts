import type { Catalog } from '../catalog/catalog';
import type { PlanMemory } from '../plan/memory';
import type { Store } from '../store/store';
import type { Folder } from './folder';
import type { History } from './history';
import type { Sources } from './ingest';
import type { Leaves } from './leaves';
import type { EngineOptions, PageApi } from './protocol';
import type { Reflections } from './reflections';
import type { Settings } from './settings';
import type { LazyStreams } from './streams';

/** The parts of an open workspace that all of its jobs share. */
export interface Engine {
  readonly options: EngineOptions;
  readonly page: PageApi;
  readonly store: Store;
  readonly catalog: Catalog;
  readonly leaves: Leaves;
  readonly history: History;
  readonly sources: Sources;
  readonly reflections: Reflections;
  readonly streams: LazyStreams;
  readonly folder: Folder;
  readonly plans: PlanMemory;
  settings: Settings;
}
