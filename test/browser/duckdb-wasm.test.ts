import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';
import { expect, inject, onTestFinished } from 'vitest';
import { test } from './fixture';
import { serve } from './server.js';

const blocks = [...readFileSync('docs/duckdb-wasm.md', 'utf8').matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);

test.for([
  ['DuckDB-Wasm', 0],
  ['Lochan', 1],
])('the examples for %s print what their comments say', async ([, side], { page }) => {
  const code = blocks.filter((_, index) => index % 2 === side).join('\n');
  const outDir = mkdtempSync(join(tmpdir(), 'lochan-examples-'));
  onTestFinished(() => rmSync(outDir, { recursive: true }));
  const entry = join(process.cwd(), 'examples.js');
  const printing = `export const printed = [];\n${code.replaceAll('console.log', 'printed.push')}`;
  await build({
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    plugins: [
      {
        name: 'examples',
        resolveId: (id) => (id === entry ? id : null),
        load: (id) => (id === entry ? printing : null),
      },
    ],
    build: {
      outDir,
      lib: { entry, formats: ['es'], fileName: 'examples' },
      rolldownOptions: { external: 'lochan', output: { paths: { lochan: '/lochan.js' } } },
    },
  });
  const site = await serve({
    '/duckdb/': 'node_modules/@duckdb/duckdb-wasm/dist',
    '/docs/': outDir,
    '/': inject('dist'),
  });
  onTestFinished(site.close);

  await page.goto(`${site.origin}/blank.html`);
  const expected = [...code.matchAll(/^console\.log.*\/\/ (.*)$/gm)].map(([, text]) => JSON.parse(text));
  expect(expected).toHaveLength(5);
  expect(await page.evaluate("import('/docs/examples.js').then(({ printed }) => printed)")).toEqual(expected);
});
