/** Runs `use` on local storage, or another. Where that is denied or full, the page goes on without remembering. */
export function withStorage<T>(use: (storage: Storage) => T, storage = (): Storage => localStorage): T | undefined {
  try {
    return use(storage());
  } catch (error) {
    if (error instanceof DOMException) return undefined;
    throw error;
  }
}

/** What this browser remembers of the page for one workspace. Unlike a document, it is written before a reload. */
export class Preferences {
  readonly #prefix?: string;

  /** Without a workspace, nothing is read or remembered. */
  constructor(workspace: string | undefined) {
    if (workspace === undefined) return;
    this.#prefix = workspace === 'default' ? 'lochan.' : `lochan/${encodeURIComponent(workspace)}/`;
  }

  get(name: string): string | undefined {
    return this.#prefix && withStorage((storage) => storage.getItem(this.#prefix + name) ?? undefined);
  }

  /** Gives whether it is stored. */
  set(name: string, value: string | undefined): boolean {
    if (!this.#prefix) return false;
    const key = this.#prefix + name;
    const isStored = withStorage((storage) => {
      if (value === undefined) storage.removeItem(key);
      else storage.setItem(key, value);
      return true;
    });
    return isStored ?? false;
  }

  names(): string[] {
    return (withStorage(Object.keys) ?? []).flatMap((key) => this.#nameIn(key) ?? []);
  }

  /** Tells of what other windows change. */
  watch(listener: (name: string) => void): void {
    addEventListener('storage', ({ key }) => {
      const name = key && this.#nameIn(key);
      if (name) listener(name);
    });
  }

  #nameIn(key: string): string | undefined {
    return this.#prefix && key.startsWith(this.#prefix) ? key.slice(this.#prefix.length) : undefined;
  }
}
