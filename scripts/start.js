// Builds the site, and serves it as `npx lochan` does, with the same arguments.
import { cpSync } from 'node:fs';
import { build } from 'vite';
import { buildCommand } from './package.js';

await build({ logLevel: 'warn' });
await buildCommand('dist');
// A sample with a new date would count as changed, and its reflections would be rebuilt after every start.
cpSync('public/samples', 'dist/samples', { recursive: true, preserveTimestamps: true });
await import(new URL('../dist/cli.js', import.meta.url));
