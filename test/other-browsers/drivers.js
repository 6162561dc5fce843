// Playwright drives only its own builds of these browsers, so they are driven through WebDriver.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import WebSocket from 'ws';
import { aptCommand, programPath } from '../../scripts/programs.js';

const STARTING = { timeout: 90_000, interval: 200 };

const program = (variable, commands, packages) =>
  programPath({ title: commands[0], variable, commands, paths: [], installCommand: aptCommand(packages) });

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Starts a program with an empty home folder. The function that it returns ends it, with its children. */
function launch(path, argumentsFor) {
  const home = mkdtempSync(join(tmpdir(), 'lochan-browser-'));
  const child = spawn(path, argumentsFor(home), {
    detached: true,
    stdio: 'ignore',
    env: { ...process.env, HOME: home },
  });
  return async () => {
    if (child.exitCode === null) await Promise.all([once(child, 'exit'), process.kill(-child.pid)]);
    rmSync(home, { recursive: true, maxRetries: 10 });
  };
}

/** `evaluate` takes an expression that gives text, or a promise of text. */
export async function firefox(onFinished) {
  const path = program('FIREFOX', ['firefox-esr', 'firefox'], 'firefox-esr');
  const port = await freePort();
  onFinished(launch(path, (home) => ['--headless', '--profile', home, `--remote-debugging-port=${port}`]));
  const socket = await vi.waitFor(async () => {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/session`);
    await once(socket, 'open');
    return socket;
  }, STARTING);

  async function call(method, params) {
    socket.send(JSON.stringify({ id: 1, method, params }));
    const { result, message } = JSON.parse((await once(socket, 'message'))[0]);
    if (!result || result.exceptionDetails) throw new Error(message ?? result.exceptionDetails.text);
    return result;
  }
  await call('session.new', { capabilities: {} });
  const { context } = await call('browsingContext.create', { type: 'tab' });
  await call('browsingContext.setViewport', { context, viewport: { width: 1440, height: 900 } });
  return {
    goto: (url) => call('browsingContext.navigate', { context, url, wait: 'complete' }),
    evaluate: async (expression) =>
      (await call('script.evaluate', { expression, target: { context }, awaitPromise: true })).result.value,
  };
}

export async function webkit(onFinished) {
  const path = program('WEBKIT_DRIVER', ['WebKitWebDriver'], 'webkit2gtk-driver');
  const xvfb = program('XVFB_RUN', ['xvfb-run'], 'xvfb xauth');
  const port = await freePort();
  onFinished(launch(xvfb, () => ['--auto-servernum', '--server-args=-screen 0 1440x900x24', path, `--port=${port}`]));
  const driver = `http://127.0.0.1:${port}`;
  await vi.waitFor(() => fetch(`${driver}/status`), STARTING);

  async function call(route, body) {
    const response = await fetch(`${driver}/session${route}`, { method: 'POST', body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  const { sessionId } = await call('', { capabilities: { alwaysMatch: { timeouts: { script: 120_000 } } } });
  await call(`/${sessionId}/window/rect`, { width: 1440, height: 900 });
  return {
    goto: (url) => call(`/${sessionId}/url`, { url }),
    evaluate: (expression) => call(`/${sessionId}/execute/sync`, { script: `return ${expression}`, args: [] }),
  };
}
