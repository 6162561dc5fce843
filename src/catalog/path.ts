/** A space, any number of folders, and a name, each as its creator spelled it. */
export type Path = readonly string[];

export const HOME = '@home';

/** Dremio calls the home space "@user", and DuckDB calls it `main`. */
const isHome = (space: string): boolean => space.startsWith('@') || space.toLowerCase() === 'main';

/** The full path that a dotted name stands for. */
export function pathOf(parts: readonly string[]): Path {
  if (parts.length === 1) return [HOME, ...parts];
  return isHome(parts[0]) ? [HOME, ...parts.slice(1)] : parts;
}

/** Equal for two names exactly where they stand for one dataset. */
export const pathKey = (parts: readonly string[]): string => JSON.stringify(pathOf(parts)).toLowerCase();

/** The fewest parts that name a path. */
export const shortPath = (path: Path): readonly string[] =>
  path.length === 2 && path[0] === HOME ? path.slice(1) : path;

/** A path for plans and messages. It is not quoted, so it is not SQL. */
export const pathName = (path: Path): string => shortPath(path).join('.');
