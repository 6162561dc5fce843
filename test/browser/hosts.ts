/** Real servers on loopback, each with a folder of its own. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import { nginxPath } from '../../scripts/nginx.js';
import { freePort } from './server.js';

/** It allows other origins and compresses what it can, but exposes no header and answers no preflight. */
export async function startNginx(locations = '') {
  const [folder, port] = [mkdtempSync(join(tmpdir(), 'lochan-nginx-')), await freePort()];
  mkdirSync(join(folder, 'files'));
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${folder};`);
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; events {}
    http {
      ${temporary.join(' ')}
      log_format brief '$request_method $uri $status $body_bytes_sent';
      access_log access.log brief;
      gzip on; gzip_types text/csv; types { text/csv csv; } default_type application/octet-stream;
      server {
        listen 127.0.0.1:${port}; root files; add_header Access-Control-Allow-Origin * always; ${locations}
        location = /ready { access_log off; return 204; }
      }
    }`,
  );
  const origin = `http://127.0.0.1:${port}`;
  let child;
  let logged = 0;
  const nginx = {
    origin,
    put: (name: string, content: Uint8Array | string) => writeFileSync(join(folder, 'files', name), content),
    /** The requests since the last call. */
    requests() {
      const lines = readFileSync(join(folder, 'access.log'), 'utf8').split('\n').slice(logged, -1);
      logged += lines.length;
      return lines
        .map((line) => line.split(' '))
        .map(([method, path, status, bytes]) => ({ method, path, status: +status, bytes: +bytes }));
    },
    async start() {
      child = spawn(nginxPath(), ['-p', folder, '-c', 'nginx.conf', '-e', 'error.log'], { stdio: 'inherit' });
      await vi.waitFor(() => fetch(`${origin}/ready`), 10_000);
    },
    async stop() {
      if (child.kill()) await once(child, 'exit');
    },
    async close() {
      await nginx.stop();
      rmSync(folder, { recursive: true });
    },
  };
  await nginx.start();
  return nginx;
}

const CORS = `<CORSConfiguration><CORSRule>
  <AllowedOrigin>*</AllowedOrigin><AllowedMethod>GET</AllowedMethod><AllowedHeader>*</AllowedHeader>
</CORSRule></CORSConfiguration>`;

/** The bucket `lake`. It runs apart, since s3rver makes its paging tokens with a cipher that Node offers only by a flag. */
export async function startS3() {
  const [directory, port] = [mkdtempSync(join(tmpdir(), 'lochan-s3-')), await freePort()];
  const options = {
    address: '127.0.0.1',
    port,
    directory,
    silent: true,
    vhostBuckets: false,
    configureBuckets: [{ name: 'lake', configs: [CORS] }],
  };
  const script = `new (require('s3rver'))(${JSON.stringify(options)}).run().then(() => console.log('ready'))`;
  const child = spawn(process.execPath, ['--openssl-legacy-provider', '-e', script], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  await once(child.stdout, 'data');
  const endpoint = `http://127.0.0.1:${port}`;
  return {
    endpoint,
    async put(key: string, body: Uint8Array | string) {
      const response = await fetch(`${endpoint}/lake/${key}`, { method: 'PUT', body });
      if (!response.ok) throw new Error(await response.text());
    },
    async close() {
      if (child.kill()) await once(child, 'exit');
      rmSync(directory, { recursive: true });
    },
  };
}
