import { execSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { chromiumPath } from '../../scripts/chromium.js';
import { serve } from './server.js';

const POLICY = "script-src 'self' 'wasm-unsafe-eval'";
const SUB_PATH = '/tools/lochan/';

/** Builds the site as it is released, whatever NODE_ENV the test runner set. */
export function buildSite(folder) {
  execSync(`npx vite build --logLevel warn --emptyOutDir --outDir "${folder}"`, {
    stdio: 'inherit',
    env: { ...process.env, NODE_ENV: 'production' },
  });
}

/** Serves a built site from a sub-path, with the content security policy on every response, workers included. */
export async function serveSite(dist, moreFolders = {}) {
  const server = await serve({ [SUB_PATH]: dist, ...moreFolders }, { 'Content-Security-Policy': POLICY });
  return { ...server, url: server.origin + SUB_PATH };
}

export const launchChromium = () => chromium.launch({ executablePath: chromiumPath(), args: ['--disable-quic'] });

/** Opens `lochan.js` on an empty page, as the globals `lochan` and `db`. */
export async function openLibrary(page, siteUrl, options = {}) {
  await page.goto(`${siteUrl}blank.html`);
  // As text, since the test runner rewrites `import()` in functions.
  await page.evaluate(`import('./lochan.js').then(async (lochan) => {
    Object.assign(globalThis, { lochan, db: await lochan.open(${JSON.stringify(options)}) });
  })`);
}
