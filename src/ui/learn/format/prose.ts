/** Markdown as HTML that runs nothing and asks nothing of another host. */
import MarkdownIt, { type Token } from 'markdown-it';

/** Without `html`, tags in the text are escaped. */
const markdown = new MarkdownIt({ html: false });
const { escapeHtml } = markdown.utils;

export const tokensOf = (text: string): Token[] => markdown.parse(text, {});

export const plainText = (inline: Token): string =>
  (inline.children ?? []).map(({ type, content }) => (type === 'softbreak' ? ' ' : content)).join('');

/** Where a lesson's relative addresses start, and the workbench's own. */
export interface Bases {
  readonly lesson: string;
  readonly app: string;
}

export function resolved(address: string, base: string): URL | undefined {
  try {
    return new URL(address, base);
  } catch {
    return undefined;
  }
}

/** A Markdown file beside the lesson is another lesson. */
function destination(address: string, { lesson, app }: Bases): string | undefined {
  const url = resolved(address, address.startsWith('#/') ? app : lesson);
  if (!url || !/^(https?|mailto):$/.test(url.protocol)) return undefined;
  const isLesson = url.pathname.endsWith('.md') && !resolved(address, 'about:blank');
  return isLesson ? `${app}#/learn?${new URLSearchParams({ url: url.href })}` : url.href;
}

const { rules } = markdown.renderer;

rules.link_open = (tokens, index, _, env) => {
  const href = destination(String(tokens[index].attrGet('href')), env?.bases as Bases);
  return href ? `<a href="${escapeHtml(href)}" target="_blank" rel="noopener noreferrer">` : '<a>';
};

// A `src` would be fetched unasked, so the page gets each picture itself.
rules.image = (tokens, index, _, env) => {
  const url = resolved(String(tokens[index].attrGet('src')), (env?.bases as Bases).lesson);
  const source = url ? ` ${url.protocol === 'data:' ? 'src' : 'data-source'}="${escapeHtml(url.href)}"` : '';
  return `<img${source} alt="${escapeHtml(plainText(tokens[index]))}">`;
};

// The page has the h1, and the lesson's title is the h2.
rules.heading_open = rules.heading_close = (tokens, index) => {
  const { tag, nesting } = tokens[index];
  return `<${nesting < 0 ? '/' : ''}h${Math.min(6, Math.max(3, Number(tag[1]) + 1))}>`;
};

export const htmlOf = (tokens: Token[], bases: Bases): string =>
  markdown.renderer.render(tokens, markdown.options, { bases });
