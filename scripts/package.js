// Builds what the npm package has besides the site: the command, and the library in a form that bundlers can take.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

const RELATIVE_IMPORT = /(?<=(?:from |import[ (])['"])\.[\w./-]*(?<!\.js)(?=['"])/g;
const WASM_BESIDE_GLUE = "new URL('parquet_wasm_bg.wasm', import.meta.url)";

/** Builds `entry` and all that it imports into the one file `fileName`. */
const buildFile = (dist, entry, fileName, { plugins, ssr, external, output }) =>
  build({
    configFile: false,
    publicDir: false,
    logLevel: 'warn',
    plugins,
    build: {
      target: 'es2023',
      outDir: dist,
      emptyOutDir: false,
      ssr,
      lib: { entry, formats: ['es'] },
      rolldownOptions: { external, output: { entryFileNames: fileName, codeSplitting: false, ...output } },
    },
  });

/** The page puts the Wasm file's address after a space in the worker's name. */
const wasmFromName = {
  name: 'wasm-from-name',
  enforce: 'pre',
  transform: {
    filter: { id: /parquet_wasm\.js$/ },
    handler(code) {
      if (!code.includes(WASM_BESIDE_GLUE)) this.error('parquet-wasm finds its Wasm file in a new way.');
      return code.replace(WASM_BESIDE_GLUE, "self.name.split(' ')[1]");
    },
  },
};

const externalUrls = {
  name: 'external-urls',
  enforce: 'pre',
  resolveId: (id) => (id === './worker-urls' ? { id: './worker-urls.js', external: 'absolute' } : undefined),
};

export const buildCommand = (dist) => buildFile(dist, 'src/cli/main.ts', 'cli.js', { ssr: true });

async function buildForBundlers(dist) {
  await buildFile(dist, 'workers/bundled.ts', 'bundled/worker.js', {
    plugins: [wasmFromName],
    output: { minify: true },
  });
  // Arrow is the application's own, so that it is downloaded once and `instanceof Table` holds.
  await buildFile(dist, 'src/client/index.ts', 'bundled/lochan.js', {
    plugins: [externalUrls],
    external: ['apache-arrow'],
  });

  // Bundlers copy the files that are named in just this way.
  const asset = (path) => `{ url: new URL('../${path}', import.meta.url).href, path: '${path}' }`;
  const wasm = readdirSync(join(dist, 'assets')).find((name) => name.endsWith('.wasm'));
  writeFileSync(
    join(dist, 'bundled/worker-urls.js'),
    `const worker = ${asset('bundled/worker.js')};
export const WORKER_URLS = { broker: worker, leaf: worker, wasm: ${asset(`assets/${wasm}`)} };
`,
  );
}

/** Projects that resolve modules as Node does need each import of the types to name its file. */
function completeImports(types) {
  for (const name of readdirSync(types, { recursive: true }).filter((name) => name.endsWith('.d.ts'))) {
    const file = join(types, name);
    const complete = (path) => (existsSync(join(dirname(file), `${path}.d.ts`)) ? `${path}.js` : `${path}/index.js`);
    writeFileSync(file, readFileSync(file, 'utf8').replace(RELATIVE_IMPORT, complete));
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  await buildCommand('dist');
  await buildForBundlers('dist');
  completeImports('dist/types');
}
