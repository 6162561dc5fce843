import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
// Installing a program would outlast a test's time limit.
import '../../scripts/test-programs.js';
import { buildSite } from './site.js';

/** Builds the site once for all browser tests, unless LOCHAN_DIST names a build. */
export default function setup(project) {
  const dist = process.env.LOCHAN_DIST ?? mkdtempSync(join(tmpdir(), 'lochan-site-'));
  project.provide('dist', dist);
  if (process.env.LOCHAN_DIST) return undefined;
  buildSite(dist);
  return () => rmSync(dist, { recursive: true });
}
