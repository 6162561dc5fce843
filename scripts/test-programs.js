// Installs the programs that the browser tests need, where they are missing.
import { chromiumPath } from './chromium.js';
import { nginxPath } from './nginx.js';

console.log(`Testing with ${chromiumPath()} and ${nginxPath()}.`);
