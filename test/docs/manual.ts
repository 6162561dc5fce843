import { readdirSync, readFileSync } from 'node:fs';
import MarkdownIt from 'markdown-it';

const textOf = ({ children }) => children.map(({ content }) => content).join('');

function tableAt(tokens, start) {
  const rows = [];
  for (let at = start; tokens[at].type !== 'table_close'; at++) {
    if (tokens[at].type === 'tr_open') rows.push([]);
    if (tokens[at].type === 'inline') rows.at(-1).push(textOf(tokens[at]));
  }
  return rows;
}

/** Each page with its links, its anchors as GitHub makes them, and its examples with any table of results below. */
export const pages = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith('.md'))
  .map((path) => {
    const tokens = new MarkdownIt().parse(readFileSync(path, 'utf8'), {});
    return {
      path,
      links: tokens
        .flatMap(({ children }) => children ?? [])
        .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []),
      anchors: tokens
        .filter((_, at) => tokens[at - 1]?.type === 'heading_open')
        .map((heading) =>
          textOf(heading)
            .toLowerCase()
            .replace(/[^\p{L}\d _-]/gu, '')
            .replaceAll(' ', '-'),
        ),
      examples: tokens.flatMap(({ type, info, content, map }, at) =>
        type === 'fence' && ['sql', 'js', 'ts'].includes(info)
          ? {
              language: info,
              code: content,
              line: map[0] + 1,
              table: tokens[at + 1]?.type === 'table_open' ? tableAt(tokens, at + 1) : undefined,
            }
          : [],
      ),
    };
  });
