/** The modules of functions that an application adds. Each worker imports them for itself, and none is stored. */
import { LochanError } from '../../core/errors';
import type { SqlFunction } from '../definition';
import { refuse } from '../entries';
import { addedFunctions, findFunction } from '../registry';
import { entriesOf } from './entries';

async function download(url: string): Promise<Record<string, unknown>> {
  try {
    return (await import(/* @vite-ignore */ url)) as Record<string, unknown>;
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    throw new LochanError(
      'invalid_argument',
      `Could not import a module of functions: ${cause}. It must be an ES module that the page's policy lets workers load.`,
    );
  }
}

const isDefinition = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && ('args' in value || 'returns' in value);

/** Adds all of a module's functions or none, and gives them. `isReserved` tells of names that the binder takes. */
export async function loadModule(module: string, isReserved?: (name: string) => boolean): Promise<SqlFunction[]> {
  const own = (): SqlFunction[] => [...addedFunctions.values()].filter((entry) => entry.module === module);
  const exports = own().length ? {} : await download(module);
  if (own().length) return own();
  const added = new Map<string, SqlFunction>();
  for (const [written, exported] of Object.entries(exports)) {
    if (!isDefinition(exported)) continue;
    const name = written.toLowerCase();
    if (!/^[a-z_]\w*$/.test(name) || name === 'default')
      refuse(`A function cannot be exported as "${written}". Export it by a name of letters, digits and underscores.`);
    if (findFunction(name) || added.has(name) || isReserved?.(name))
      throw new LochanError(
        'already_exists',
        `There is a function named "${name}" already. Export yours by another name.`,
      );
    for (const entry of entriesOf(name, exported)) added.set(entry.name, { ...entry, module });
  }
  if (added.size === 0) refuse('The module exports no function. Each is an object with args, returns and call().');
  for (const [name, entry] of added) addedFunctions.set(name, entry);
  return own();
}

/** In a leaf: makes sure that the functions which a plan calls are those that it was made for. */
export async function requireFunctions(
  needed: readonly Pick<SqlFunction, 'name' | 'usage' | 'module'>[],
): Promise<void> {
  for (const { name, usage, module } of needed) {
    if (module) await loadModule(module);
    if (findFunction(name)?.usage !== usage)
      refuse(`The module of the function ${name} has changed since it was added. Open the workspace again.`);
  }
}
