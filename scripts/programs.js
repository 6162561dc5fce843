import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const onPath = (command) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, command));

/** The command that installs a package of Debian's, where this process may do that. */
export const aptCommand = (name) =>
  process.getuid?.() === 0 && existsSync('/etc/debian_version')
    ? `apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends ${name}`
    : undefined;

/** The path of the program that `variable` names, or else of one on this machine, which is installed if need be. */
export function programPath({ title, variable, commands, paths, installCommand }) {
  const named = process.env[variable];
  if (named) {
    const path = [named, ...onPath(named)].find(existsSync);
    if (!path) throw new Error(`${variable} names ${named}, which does not exist.`);
    return path;
  }
  const installed = () => [...commands.flatMap(onPath), ...paths].find(existsSync);
  if (!installed() && installCommand) {
    console.log(`${title} was not found through ${variable} or PATH. Installing it with: ${installCommand}`);
    execSync(installCommand, { stdio: 'inherit' });
  }
  const path = installed();
  if (!path) throw new Error(`${title} could not be installed. Install it yourself, and put its path in ${variable}.`);
  return path;
}
