#!/usr/bin/env node
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { offerFolder } from './folder';
import { DEFAULT_PORT } from './port';
import { startServer, type Offer } from './server';
import { offerTrino } from './trino';

const USAGE = `Usage: lochan [--port N] [--trino URL] [folder]

Serves the workbench to this computer, with the folder's files as a source.

  --port N     Listens there in place of ${DEFAULT_PORT}. The browser keeps each port's data apart
  --trino URL  Forwards the workbench's queries to the Trino server there
  --help       Shows this`;

const portInUse = (port: number): string =>
  `Port ${port} is in use. If Lochan is already running, open http://localhost:${port}/. Otherwise stop the\n` +
  'program that holds the port, or give --port. Lochan never moves by itself, because the browser keeps your data by port.';

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      port: { type: 'string', default: String(DEFAULT_PORT) },
      trino: { type: 'string' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return console.log(USAGE);
  const port = Number(values.port);
  if (!/^\d+$/.test(values.port) || port > 65535) throw new Error('--port takes a number up to 65535.');
  if (positionals.length > 1) throw new Error('Give one folder. If its name has spaces, put it in quotes.');

  const offers: Offer[] = [];
  const folder = positionals.length > 0 ? await offerFolder(positionals[0]) : undefined;
  if (folder) offers.push(folder);
  const trino = values.trino === undefined ? undefined : offerTrino(values.trino);
  if (trino) offers.push(trino);

  // This file is built into the site's folder.
  const site = fileURLToPath(new URL('.', import.meta.url));
  const server = await startServer({ site, port, offers }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EADDRINUSE' ? new Error(portInUse(port)) : error;
  });
  const origin = `http://localhost:${(server.address() as AddressInfo).port}`;
  console.log(`Lochan is at ${origin}/`);
  if (folder) console.log(`The files of ${positionals[0]} are at ${origin}${folder.path}`);
  if (trino) console.log(`Trino is at ${origin}${trino.path} for the workbench: choose Add a source.`);
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
