import { present } from '../core/errors';
import type { Library } from './definition';

export interface LazyModule<Module> extends Library {
  /** The module, which the executor has loaded before it prepares a function that names it. */
  loaded(): Module;
}

/** A download that fails is tried again by the next query. */
export function lazyModule<Module>(download: () => Promise<Module>): LazyModule<Module> {
  let module: Module | undefined;
  return {
    async load() {
      module ??= await download();
    },
    loaded: () => present(module, "a function's library to be loaded"),
  };
}
