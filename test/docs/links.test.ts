import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { pages } from './manual';

const links = pages.flatMap(({ path, links }) =>
  links
    .filter((link) => !URL.canParse(link))
    .map((link) => {
      const [file, anchor] = link.split('#');
      return { from: path, to: file ? posix.join(posix.dirname(path), file) : path, anchor };
    }),
);

test('every link in the manual leads to a file, and to a heading there', () => {
  const hasAnchor = ({ to, anchor }) => pages.find(({ path }) => path === to).anchors.includes(anchor);
  expect(links.filter((link) => !existsSync(link.to) || (link.anchor && !hasAnchor(link)))).toEqual([]);
});

test('the README leads to every page', () => {
  const listed = ['README.md', ...links.filter(({ from }) => from === 'README.md').map(({ to }) => to)];
  expect(pages.map(({ path }) => path).filter((path) => !listed.includes(path))).toEqual([]);
});
