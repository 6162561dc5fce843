/** A real Trino on loopback, with its `tpch` catalog and a writable one named `memory`. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { aptCommand, programPath } from '../../scripts/programs.js';
import { freePort } from '../browser/server.js';

const VERSION = '434';
const CATALOGS = ['tpch', 'memory'];

/** The folder that TRINO_HOME names, or else conda-forge's build, which is installed once. */
function trinoHome() {
  if (process.env.TRINO_HOME) return process.env.TRINO_HOME;
  const prefix = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'lochan', `trino-${VERSION}`);
  if (!existsSync(join(prefix, 'bin', 'trino-server'))) {
    const mamba = programPath({ title: 'micromamba', variable: 'MICROMAMBA', commands: ['micromamba'], paths: [] });
    const found = execFileSync(mamba, ['search', '-c', 'conda-forge', `trino-server=${VERSION}`, '--json']);
    // By its URL it comes without conda-forge's Java, which not every platform is served.
    execFileSync(mamba, ['create', '-y', '-p', prefix, JSON.parse(found).result.pkgs[0].url], { stdio: 'inherit' });
  }
  return join(prefix, 'opt', 'trino-server');
}

const javaPath = () =>
  programPath({
    title: 'Java 17',
    variable: 'JAVA',
    commands: ['java'],
    paths: [],
    installCommand: aptCommand('openjdk-17-jre-headless'),
  });

function configure(home, port) {
  const folder = mkdtempSync(join(tmpdir(), 'lochan-trino-'));
  const place = (path) => (mkdirSync(dirname(join(folder, path)), { recursive: true }), join(folder, path));
  const settings = {
    'node.environment': 'test',
    'node.bind-ip': '127.0.0.1',
    'node.internal-address': '127.0.0.1',
    'http-server.http.port': port,
    'discovery.uri': `http://127.0.0.1:${port}`,
    'http-server.log.enabled': false,
    'query.max-memory-per-node': '600MB',
    'task.concurrency': 2,
    'plugin.dir': join(folder, 'plugin'),
  };
  const lines = Object.entries(settings).map((setting) => setting.join('='));
  writeFileSync(place('etc/config.properties'), lines.join('\n'));
  for (const name of CATALOGS) {
    writeFileSync(place(`etc/catalog/${name}.properties`), `connector.name=${name}`);
    symlinkSync(join(home, 'plugin', name), place(`plugin/${name}`));
  }
  return folder;
}

export async function startTrino() {
  const home = trinoHome();
  const port = await freePort();
  const folder = configure(home, port);
  const flags = ['-Xmx1g', '-XX:+UseG1GC', '-XX:TieredStopAtLevel=1', '-Djdk.attach.allowAttachSelf=true'];
  const main = ['-Dconfig=etc/config.properties', '-cp', join(home, 'lib', '*'), 'io.trino.server.TrinoServer'];
  const server = spawn(javaPath(), [...flags, ...main], { cwd: folder, stdio: ['ignore', 'pipe', 'pipe'] });
  const ended = once(server, 'exit').finally(() => rmSync(folder, { recursive: true }));
  process.once('exit', () => server.kill('SIGKILL'));
  let log = '';
  await new Promise((resolve, reject) => {
    for (const output of [server.stdout, server.stderr])
      output.on('data', (text) => (log += text).includes('SERVER STARTED') && resolve());
    ended.then(() => reject(new Error(`Trino did not start.\n${log.slice(-4000)}`)), reject);
  });
  return { url: `http://127.0.0.1:${port}`, pid: server.pid, stop: () => (server.kill('SIGKILL'), ended) };
}
