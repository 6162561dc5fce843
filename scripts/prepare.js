// npm runs this when it installs Lochan from git, which needs a build, and after `npm install` in a clone, which does not.
import { execSync } from 'node:child_process';

if (process.env.INIT_CWD !== process.cwd()) execSync('npm run build', { stdio: 'inherit' });
