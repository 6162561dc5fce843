import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromiumPath } from '../../scripts/chromium.js';
import { nginxPath } from '../../scripts/nginx.js';
import { buildSite } from './site.js';

/** Builds the site once for all browser tests, unless LOCHAN_DIST names a build. */
export default function setup(project) {
  // Installing either would outlast a test's time limit.
  chromiumPath();
  nginxPath();
  const dist = process.env.LOCHAN_DIST ?? mkdtempSync(join(tmpdir(), 'lochan-site-'));
  project.provide('dist', dist);
  if (process.env.LOCHAN_DIST) return undefined;
  buildSite(dist);
  return () => rmSync(dist, { recursive: true });
}
