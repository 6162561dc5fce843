import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

const onPath = (command) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, command));

const installedChromium = () => [...COMMANDS.flatMap(onPath), chromium.executablePath()].find(existsSync);

function install() {
  const canUseApt = process.getuid?.() === 0 && existsSync('/etc/debian_version');
  const command = canUseApt
    ? 'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium'
    : 'npx playwright-core install --no-shell chromium';
  console.log(`Chromium was not found through CHROMIUM or PATH. Installing it with: ${command}`);
  execSync(command, { stdio: 'inherit' });
}

/** The path of the Chromium named by CHROMIUM, or else of one on this machine, which is installed if need be. */
export function chromiumPath() {
  const named = process.env.CHROMIUM;
  if (named) {
    const path = [named, ...onPath(named)].find(existsSync);
    if (!path) throw new Error(`CHROMIUM names ${named}, which does not exist.`);
    return path;
  }
  if (!installedChromium()) install();
  const path = installedChromium();
  if (!path) throw new Error('Chromium could not be installed. Install it yourself, and put its path in CHROMIUM.');
  return path;
}
