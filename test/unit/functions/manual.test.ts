import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import type { SqlFunction } from '../../../src/functions/definition';
import { topics } from '../../../src/functions/registry';

const INTRODUCTION = `# Functions

Functions have the names, types and results that they have in DuckDB; [SQL](sql.md) lists the differences. Unless its
line says otherwise, a function gives NULL when an argument is NULL, and an aggregate skips such rows. Positions in text
count characters from 1. A TIMESTAMPTZ is read in the zone of \`SET TimeZone\`, which is UTC by default. Regular
expressions have [RE2's syntax](https://github.com/google/re2/wiki/Syntax).

This page is generated from the entries in \`src/functions\` by \`npx vitest run manual --update\`.`;

function line({ usage, help, aliases = [] }: SqlFunction) {
  const others = aliases.map((alias) => `\`${alias}\``).join(', ');
  return `- \`${usage}\`: ${help}${others && ` Also called ${others}.`}`;
}

test('docs/functions.md describes the functions that there are', async () => {
  const sections = Object.entries(topics).map(([topic, entries]) => `## ${topic}\n\n${entries.map(line).join('\n')}`);
  const options = { ...(await resolveConfig('docs/functions.md')), parser: 'markdown' };
  const page = await format([INTRODUCTION, ...sections].join('\n\n'), options);
  await expect(page).toMatchFileSnapshot('../../../docs/functions.md');
});
