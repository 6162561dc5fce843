// npm run bench -- [--size small,medium] [--folder DATA] [--only PATTERN] [--rounds N]. LOCHAN_DIST names a build to measure.
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'vite';
import { serve } from '../browser/server.js';
import { buildSite, launchChromium } from '../browser/site.js';
import { cases } from './cases.js';
import { adopt, generate, queriesIn, SIZES } from './data.js';
import { explorer } from './explorer.js';
import { lessons } from './lessons.js';
import { importMemory } from './memory.js';
import { published } from './published.js';
import { responsiveness } from './responsiveness.js';
import { scaleCases, tableMemory } from './scale.js';
import { streamCases } from './streams.js';
import { workbench } from './workbench.js';

const CACHE = resolve('node_modules/.cache/lochan-bench');

function readOptions() {
  const text = (fallback) => ({ type: 'string', default: fallback });
  const { size, folder, only, rounds } = parseArgs({
    options: { size: text('large'), folder: text(''), only: text(''), rounds: text('5') },
  }).values;
  const all = folder
    ? [...queriesIn(folder), tableMemory]
    : [...cases, ...scaleCases, ...streamCases, responsiveness, explorer, lessons, published, workbench];
  const chosen = all.filter(({ name, onlyByName }) => (onlyByName ? name === only : new RegExp(only).test(name)));
  const sizes = size.split(',');
  if (!sizes.every((name) => Object.hasOwn(SIZES, name)))
    throw new Error(`--size takes ${Object.keys(SIZES).join(' or ')}, or several with commas.`);
  if (!(Number(rounds) >= 1)) throw new Error('--rounds takes a number from 1 up.');
  if (chosen.length === 0) throw new Error(`No case matches ${only}.`);
  return { sizes, source: folder, chosen, rounds: Number(rounds) };
}

async function serveBenchmark(data) {
  const dist = process.env.LOCHAN_DIST ?? join(CACHE, 'site');
  if (!process.env.LOCHAN_DIST) buildSite(dist);
  const outDir = join(CACHE, 'page');
  const lib = { entry: 'test/bench/page.js', formats: ['es'], fileName: 'page' };
  await build({ configFile: false, publicDir: false, logLevel: 'error', build: { outDir, lib } });
  return serve({ '/lochan/': dist, '/peer/': 'node_modules/@duckdb/duckdb-wasm/dist', '/data/': data, '/': outDir });
}

const figure = (value) => (Number.isNaN(value ?? NaN) ? '-' : value.toFixed(1));
const printRow = (name, cells, note = '') =>
  console.log(`${name.padEnd(28)}${cells.map((cell) => cell.padStart(9)).join('')}  ${note}`.trimEnd());
const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

const { sizes, source, chosen, rounds } = readOptions();
/** Each case's best time at the size before. */
const earlier = new Map();

async function runAll({ folder, tables }, title, rowCount) {
  const server = await serveBenchmark(folder);
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(`${server.origin}/blank.html`);
    const inPage = await page.evaluateHandle((url) => import(url), `${server.origin}/page.js`);
    await inPage.evaluate(({ start }, tables) => start(tables), tables);

    const peerSql = (sql) => inPage.evaluate(({ runOnPeer }, sql) => runOnPeer(sql), sql);

    console.log(`${title}, Chromium ${browser.version()}, ${cpus().length} cores; ms, first and best of ${rounds}`);
    printRow('', ['Lochan', '', 'DuckDB', '', 'Speed-up']);
    printRow('', ['first', 'best', 'first', 'best', 'first', 'best']);
    const speedUps = [];
    for (const { name, isQuery, alone, sql } of chosen) {
      if (alone) {
        printRow(name, [], await alone(`${server.origin}/lochan/`, rowCount, { cache: CACHE, peerSql, tables }));
        continue;
      }
      const { ours, theirs, remark, fault } = await inPage.evaluate(
        ({ measure }, args) => measure(...args),
        [name, rounds, sql],
      );
      const [first, best] = [theirs?.first / ours?.first, theirs?.best / ours?.best];
      const figures = [ours?.first, ours?.best, theirs?.first, theirs?.best, first, best];
      const growth = earlier.has(name) && `${figure(ours?.best / earlier.get(name))} times as long as before`;
      earlier.set(name, ours?.best);
      printRow(name, figures.map(figure), fault ? `FAILED: ${fault}` : [remark, growth].filter(Boolean).join('; '));
      if (name === 'import-json' && !fault)
        for (const line of await importMemory(`${server.origin}/lochan/`, join(folder, 'events.jsonl')))
          printRow('', [], line);
      if (fault) process.exitCode = 1;
      else if (isQuery) speedUps.push({ first, best });
    }
    const means = ['first', 'best'].map((run) => figure(geometricMean(speedUps.map((speedUp) => speedUp[run]))));
    printRow(`geometric mean, ${speedUps.length} queries`, ['', '', '', '', ...means]);
  } finally {
    await browser.close();
    await server.close();
  }
}

if (source) await runAll(await adopt(CACHE, source), source);
else
  for (const size of sizes)
    await runAll(await generate(CACHE, size), `${SIZES[size].toLocaleString('en')} rows`, SIZES[size]);
