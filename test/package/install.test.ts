import { exec, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify, stripVTControlCharacters } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { test } from '../browser/fixture';
import { serve } from '../browser/server.js';
import { visit } from '../browser/workbench';

const { devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const TOOLS = `vite@${devDependencies.vite} typescript@${devDependencies.typescript} webpack@5.114.5`;
const INSTALL = 'npm install --prefer-offline --no-audit --no-fund';

const top = mkdtempSync(join(tmpdir(), 'lochan-package-'));
const [repository, app, gitApp] = ['repository', 'app', 'git-app'].map((name) => join(top, name));
// A user's shell has none of what the test runner sets.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(NODE_ENV|VITEST.*)$/.test(name)));

async function run(cwd, command) {
  try {
    return (await promisify(exec)(command, { cwd, env })).stdout;
  } catch (error) {
    throw new Error(error.message + error.stdout, { cause: error });
  }
}

/** Starts an installed command, and gives the address that it prints. */
async function start(cwd, command, ...args) {
  const child = spawn(join(cwd, 'node_modules/.bin', command), args, {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => child.kill() && once(child, 'exit'));
  return new Promise((resolve, reject) => {
    child.on('exit', () => reject(new Error(`${command} ended.`)));
    child.stdout.on('data', (text) => {
      const url = /http:\/\/localhost:\d+\//.exec(stripVTControlCharacters(String(text)));
      if (url) resolve(url[0]);
    });
  });
}

async function host(folders, headers) {
  const server = await serve(folders, headers);
  onTestFinished(server.close);
  return server;
}

async function expectAnswer(page, url) {
  await page.goto(url);
  expect(await page.locator('output').textContent({ timeout: 120_000 })).toBe('499500');
}

let fromGit;

beforeAll(async () => {
  const files = (await run('.', 'git ls-files -z --cached --others --exclude-standard')).split('\0').filter(existsSync);
  for (const file of files) cpSync(file, join(repository, file));
  await run(
    repository,
    'git init -q && git add . && git -c user.name=Test -c user.email=test@example.org commit -qm Test',
  );
  for (const folder of [app, gitApp]) {
    cpSync('test/package/app', folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  }
  fromGit = Promise.allSettled([run(gitApp, `${INSTALL} git+${pathToFileURL(repository)}`)]);
  // LOCHAN_PACKAGE names what `npm pack` has made already.
  if (process.env.LOCHAN_PACKAGE) cpSync(process.env.LOCHAN_PACKAGE, join(app, 'lochan-packed.tgz'));
  else {
    symlinkSync(resolve('node_modules'), join(repository, 'node_modules'));
    await run(repository, 'npm pack --pack-destination ../app');
  }
  await run(app, `${INSTALL} ./lochan-*.tgz ${TOOLS}`);
});

afterAll(async () => {
  await fromGit;
  rmSync(top, { recursive: true });
});

test('a Vite app runs a query in development', async ({ page }) => {
  await expectAnswer(page, await start(app, 'vite', '--port', '0'));
});

test('a Vite app runs a query once built, also with the workers from a copy of dist', async ({ page }) => {
  await run(app, 'npx vite build --base /sub/ --outDir built');
  const site = await host({ '/sub/': join(app, 'built'), '/copy/': join(app, 'node_modules/lochan/dist') });
  await expectAnswer(page, `${site.origin}/sub/`);
  site.requests.length = 0;
  await expectAnswer(page, `${site.origin}/sub/?assets=/copy`);
  const engine = site.requests.filter(({ path }) => /worker|wasm/.test(path));
  expect(new Set(engine.map(({ path }) => path.split('/')[1]))).toEqual(new Set(['copy']));
});

test('a webpack app runs a query', async ({ page }) => {
  // Minifying the engine a second time would take longer than all else here.
  const script = `require('webpack')({ mode: 'production', entry: './main.js', performance: false, optimization: { minimize: false } }, (error, stats) =>
    console.log(error ?? stats.toString('errors-warnings')))`;
  writeFileSync(join(app, 'pack.cjs'), script);
  expect((await run(app, 'node pack.cjs')).trim()).toBe('webpack compiled successfully');
  cpSync(join(app, 'index.html'), join(app, 'dist/index.html'));
  await expectAnswer(page, `${(await host({ '/': join(app, 'dist') })).origin}/`);
});

test.for(['bundler', 'nodenext'])('the types hold with the module resolution %s', async (resolution) => {
  const code = `import { open, LochanError, type Lochan } from 'lochan';
    const db: Lochan = await open({ workers: 1 });
    export const count: number = (await db.sql('SELECT 1')).numRows;
    export const code: string = new LochanError('closed', '').code;
    // @ts-expect-error
    await open({ storage: 'disk' });
    // @ts-expect-error
    (await db.submit('SELECT 1').profile()).noSuchField;`;
  writeFileSync(join(app, 'typed.ts'), code);
  const module = resolution === 'bundler' ? 'esnext' : resolution;
  expect(
    await run(
      app,
      `npx tsc typed.ts --noEmit --strict --skipDefaultLibCheck --target es2022 --module ${module} --moduleResolution ${resolution}`,
    ),
  ).toBe('');
});

test.for(['', '--conditions=module'])('importing it on a server changes nothing (node %s)', async (flags) => {
  const code = `const state = () => JSON.stringify([Reflect.ownKeys(globalThis).map(String), process.eventNames()]);
    const before = state();
    const { open } = await import('lochan');
    console.log(state() === before, await open().catch(({ code }) => code));`;
  writeFileSync(join(app, 'server.js'), code);
  expect(await run(app, `node ${flags} server.js`)).toBe('true unsupported\n');
});

test('the command serves the workbench and a folder, and refuses what it cannot do', async ({ page }) => {
  mkdirSync(join(app, 'data'));
  writeFileSync(join(app, 'data/sales.csv'), 'amount\n5\n7\n');
  const url = await start(app, 'lochan', '--port', '0', 'data');
  const ui = await visit(page, { url });
  await ui.run('SELECT sum(amount) FROM data.sales');
  expect(await ui.rows()).toEqual([['12']]);
  await expect(run(app, `npx lochan --port ${new URL(url).port}`)).rejects.toThrow('is in use');
  await expect(run(app, 'npx lochan --port high')).rejects.toThrow('takes a number');
  await expect(run(app, 'npx lochan nowhere')).rejects.toThrow('no folder at nowhere');
});

test('installed from git, it runs from a script tag on another origin, and as the command', async ({ page }) => {
  expect((await fromGit)[0].reason).toBeUndefined();
  const library = await host({ '/': join(gitApp, 'node_modules/lochan/dist') }, { 'Access-Control-Allow-Origin': '*' });
  const main = join(gitApp, 'main.js');
  writeFileSync(main, readFileSync(main, 'utf8').replace("'lochan'", `'${library.origin}/lochan.js'`));
  const policy = `script-src 'self' 'wasm-unsafe-eval' ${library.origin}; worker-src blob: ${library.origin}`;
  await expectAnswer(page, `${(await host({ '/': gitApp }, { 'Content-Security-Policy': policy })).origin}/`);

  const ui = await visit(page, { url: await start(gitApp, 'lochan', '--port', '0') });
  await ui.run('SELECT count(*) FROM flights');
  expect(await ui.rows()).toEqual([['3000000']]);
});
