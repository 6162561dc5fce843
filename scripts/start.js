// Builds the site and serves it on the one port that vite.config.ts names.
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { createServer } from 'node:net';
import { build, preview, resolveConfig } from 'vite';

const { port } = (await resolveConfig({}, 'build', 'production', 'production')).preview;

try {
  const probe = createServer().listen(port, 'localhost');
  await once(probe, 'listening');
  await once(probe.close(), 'close');
} catch (error) {
  if (error.code !== 'EADDRINUSE') throw error;
  console.error(
    `Port ${port} is in use. If Lochan is already running, open http://localhost:${port}/. Otherwise stop the\n` +
      'program that holds the port. Lochan never moves to another, because the browser keeps your data by port.',
  );
  process.exit(1);
}

await build({ logLevel: 'warn' });
// A sample with a new date would count as changed, and its reflections would be rebuilt after every start.
cpSync('public/samples', 'dist/samples', { recursive: true, preserveTimestamps: true });
(await preview({ preview: { open: true } })).printUrls();
