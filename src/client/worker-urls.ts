/** A built file. Without `path`, its place in a copy of `dist` is given by the last two parts of its URL. */
export interface Asset {
  readonly url: string;
  readonly path?: string;
}

/**
 * Each build replaces this with the addresses of its workers. As it stands, it serves `vite dev`. Only the build for
 * bundlers has `wasm`, since they rename that file and the workers cannot know to what.
 */
export const WORKER_URLS: { broker: Asset; leaf: Asset; wasm?: Asset } = {
  broker: { url: '/workers/broker.ts' },
  leaf: { url: '/workers/leaf.ts' },
};
