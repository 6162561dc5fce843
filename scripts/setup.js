// Readies a clone for any npm script. It runs before the packages exist, so it imports only Node's own modules.
import { execSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';

const SAMPLES = ['flights-3m.parquet', 'airports.csv'];

const lockedPackages = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {});

function packagesAreCurrent() {
  const installed = lockedPackages('node_modules/.package-lock.json');
  return Object.entries(lockedPackages('package-lock.json')).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

if (!packagesAreCurrent()) execSync('npm install --include=dev --no-audit --no-fund', { stdio: 'inherit' });

for (const name of SAMPLES) {
  cpSync(`node_modules/vega-datasets/data/${name}`, `public/samples/${name}`, { preserveTimestamps: true });
}

// The feed is one document, and each of its features is a record.
const { features } = JSON.parse(readFileSync('node_modules/vega-datasets/data/earthquakes.json', 'utf8'));
writeFileSync('public/samples/earthquakes.jsonl', features.map((feature) => `${JSON.stringify(feature)}\n`).join(''));
