import { addedFunctions } from '../functions/registry';
import { isBinderName } from '../plan/bind/calls';

/** The modules of functions that the application has added to an open workspace. */
export class AddedFunctions {
  readonly #names = new Set<string>();

  /** Gives the names by which SQL calls them. */
  async add(url: string): Promise<string[]> {
    const { loadModule } = await import('../functions/plugins/modules');
    const names = (await loadModule(url, isBinderName)).map(({ name }) => name);
    for (const name of names) this.#names.add(name);
    return names.filter((name) => !name.includes(' '));
  }

  close(): void {
    for (const name of this.#names) addedFunctions.delete(name);
  }
}
