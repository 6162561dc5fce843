interface Graph {
  getModuleInfo(id: string): { importers: readonly string[]; dynamicImporters: readonly string[] } | null;
}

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

/**
 * Names the chunk of the client, and of what only a worker needs in order to start. Left alone, those modules
 * would be cut into dozens of chunks, one for each set of lazy parts that share them, and each request delays the start.
 */
export function workerChunkOf(id: string, graph: Graph): string | undefined {
  if (id.includes('/src/client/') && isReachedFrom(/\/src\/client\/index\.ts$/, id, graph, 'static')) return 'client';
  if (/\/workers\/\w+\.ts$/.test(id) || isReachedFrom(/\/src\/(client|ui)\//, id, graph, 'all')) return undefined;
  if (isReachedFrom(/\/workers\/leaf\.ts$/, id, graph, 'static')) return 'executor';
  return isReachedFrom(/\/workers\/broker\.ts$/, id, graph, 'static') ? 'planner' : undefined;
}
