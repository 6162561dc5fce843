import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig, type Plugin } from 'vitest/config';
import { embedPage } from './scripts/embed-page.ts';
import { offlineApp } from './scripts/offline-app.ts';
import { workerChunkOf } from './scripts/worker-chunks.ts';
import { DEFAULT_PORT } from './src/cli/port.ts';

/**
 * Bundles the workers together with the page. Vite would bundle each apart, and the executor, which the broker and the
 * leaves both run, would be downloaded twice.
 */
const sharedWorkers: Plugin = {
  name: 'shared-workers',
  apply: 'build',
  // Vite's wrapper of `import()` reports a failure through `window`, which workers lack.
  config: () => ({ define: { 'window.dispatchEvent': 'self.dispatchEvent' } }),
  load: {
    filter: { id: /\/src\/client\/worker-urls\.ts$/ },
    handler() {
      const url = (name: string): string =>
        `{ url: import.meta.ROLLUP_FILE_URL_${this.emitFile({ type: 'chunk', id: `workers/${name}.ts`, name })} }`;
      return `export const WORKER_URLS = { broker: ${url('broker')}, leaf: ${url('leaf')} };`;
    },
  },
};

export default defineConfig({
  base: './',
  appType: 'mpa',
  plugins: [svelte(), sharedWorkers, embedPage, offlineApp],
  // Packages that are found only when a worker or the editor loads would reload the page in mid-query.
  optimizeDeps: { entries: ['*.html', 'workers/*.ts', 'src/ui/query/editor.ts'] },
  server: { port: DEFAULT_PORT, strictPort: true },
  build: {
    target: 'es2023',
    // Preloading needs a document, which workers lack.
    modulePreload: false,
    rolldownOptions: {
      input: {
        index: 'index.html',
        embed: 'embed.html',
        lochan: 'src/client/library.ts',
        'lochan-embed': 'src/client/embed/index.ts',
      },
      preserveEntrySignatures: 'allow-extension',
      output: {
        entryFileNames: ({ name }) => (name.startsWith('lochan') ? '[name].js' : 'assets/[name]-[hash].js'),
        codeSplitting: {
          includeDependenciesRecursively: false,
          groups: [{ name: workerChunkOf, debugName: 'workers' }],
        },
      },
    },
  },
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'node',
          include: ['test/**/*.test.{ts,js}'],
          exclude: ['test/{browser,package,other-browsers}/**', 'test/trino/**'],
          maxWorkers: '100%',
        },
      },
      {
        extends: true,
        test: {
          name: 'browser',
          include: ['test/browser/**/*.test.{ts,js}'],
          globalSetup: 'test/browser/build.ts',
          fileParallelism: false,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
