interface Graph {
  getModuleInfo(id: string): { importers: readonly string[]; dynamicImporters: readonly string[] } | null;
}

/** What the workers load on first use, in order: to add any file, and to answer from remote ones and their reflections. */
const LATER = {
  ingest: /\/src\/broker\/ingest\/add\.ts$/,
  remote: /\/src\/(broker\/(ingest\/(hosts\/index|parquet)|reflections\/external)|sources\/parquet\/row-groups)\.ts$/,
};

/** Whether a module is imported, through any others, by one whose path matches. */
function isReachedFrom(path: RegExp, id: string, graph: Graph, imports: 'static' | 'all'): boolean {
  const seen = new Set([id]);
  for (const reached of seen) {
    if (path.test(reached)) return true;
    const { importers = [], dynamicImporters = [] } = graph.getModuleInfo(reached) ?? {};
    for (const importer of imports === 'all' ? [...importers, ...dynamicImporters] : importers) seen.add(importer);
  }
  return false;
}

/** What opens a manifest, and neither the workbench nor the engine starts with. */
const isOnlyForGuests = (id: string, graph: Graph): boolean =>
  isReachedFrom(/\/src\/ui\/manifest\/(guest|apply)\.ts$/, id, graph, 'static') &&
  !isReachedFrom(/\/src\/ui\/main\.ts$/, id, graph, 'static') &&
  !isReachedFrom(/\/workers\/\w+\.ts$/, id, graph, 'all');

/**
 * Names the chunk of the client, and of what only a worker needs in order to start or to read files. Left alone, those modules
 * would be cut into dozens of chunks, one for each set of lazy parts that share them, and each request delays the start.
 */
export function workerChunkOf(id: string, graph: Graph): string | undefined {
  if (id.includes('/src/client/') && isReachedFrom(/\/src\/client\/index\.ts$/, id, graph, 'static')) return 'client';
  if (isOnlyForGuests(id, graph)) return 'guest';
  if (/\/workers\/\w+\.ts$/.test(id) || isReachedFrom(/\/src\/(client|ui)\//, id, graph, 'all')) return undefined;
  if (isReachedFrom(/\/workers\/leaf\.ts$/, id, graph, 'static')) return 'executor';
  if (isReachedFrom(/\/workers\/broker\.ts$/, id, graph, 'static')) return 'planner';
  return Object.entries(LATER).find(([, roots]) => isReachedFrom(roots, id, graph, 'static'))?.[0];
}
