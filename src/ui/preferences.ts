type Preference = 'editorText' | 'theme' | 'sampleAdded';

/** Runs `use` on local storage. Where that is denied or full, the page goes on without remembering. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch (error) {
    if (error instanceof DOMException) return undefined;
    throw error;
  }
}

export const recall = (name: Preference): string | undefined =>
  withStorage((storage) => storage.getItem(`lochan.${name}`) ?? undefined);

export const remember = (name: Preference, value: string): void =>
  withStorage((storage) => storage.setItem(`lochan.${name}`, value));
