import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { transformWithOxc, type Plugin } from 'vite';

const SERVICE_WORKER = 'workers/offline.ts';
const OLD_BROWSERS = 'supported.js';

/** Adds what makes the site an offline app: its web manifest, the list of its files, and the worker that stores them. */
export const offlineApp: Plugin = {
  name: 'offline-app',
  apply: 'build',
  generateBundle: {
    order: 'post',
    async handler(_, bundle) {
      const emit = (fileName: string, source: string): string => this.emitFile({ type: 'asset', fileName, source });
      const built = Object.values(bundle);
      const named = (pattern: RegExp): string =>
        built.find(({ fileName }) => pattern.test(fileName))?.fileName ?? this.error(`The build has no ${pattern}.`);
      const manifest = {
        name: 'Lochan',
        start_url: './',
        display: 'standalone',
        theme_color: '#0b7285',
        icons: [{ src: named(/^assets\/icon-.*\.svg$/), sizes: 'any', type: 'image/svg+xml' }],
      };
      emit('app.webmanifest', JSON.stringify(manifest));

      const files = [...built.map(({ fileName }) => fileName), OLD_BROWSERS, 'app.webmanifest'].sort();
      emit('files.json', JSON.stringify(files));

      // The browser takes a service worker for new when its bytes differ, so they must follow every file's.
      const version = createHash('sha256').update(readFileSync(`public/${OLD_BROWSERS}`));
      for (const file of built) version.update(file.type === 'chunk' ? file.code : file.source);
      const entry = built.find((file) => file.type === 'chunk' && file.isEntry && file.name === 'index')?.fileName;
      const app = { version: version.digest('hex'), entry, files };
      const { code } = await transformWithOxc(readFileSync(SERVICE_WORKER, 'utf8'), SERVICE_WORKER);
      // Not every browser that Lochan runs in takes a module as a service worker.
      emit('sw.js', `const APP = ${JSON.stringify(app)};\n${code.replace('export {};', '')}`);
    },
  },
};
