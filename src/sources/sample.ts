/** Where the start of a text can be cut off so that it is a whole file, for previews. */
import type { ReadOptions } from './options';

/** Gives nothing where the text has no whole record. */
export type Cut = (text: string, options: ReadOptions) => string | undefined;

/** The last line break outside quotes. A quote opens a cell only at its start. */
export const cutCsv: Cut = (text, { quote = '"', delimiter = '' }) => {
  let end = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === '\n' || text[at] === '\r') end = at + 1;
    else if (text[at] === quote && (at === end || `,;|\t ${delimiter}${quote}`.includes(text[at - 1]))) {
      at = text.indexOf(quote, at + 1);
      if (at < 0) break;
    }
  }
  return text.slice(0, end) || undefined;
};

/** After the last whole document, or else after the last whole element of the array that the text starts. */
export const cutJson: Cut = (text) => {
  const ends = [0, 0];
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') for (at++; at < text.length && text[at] !== '"';) at += text[at] === '\\' ? 2 : 1;
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) ends[0] = at + 1;
    else if (character === ',' && depth === 1) ends[1] = at;
  }
  if (ends[0]) return text.slice(0, ends[0]);
  return ends[1] && /^\s*\[/.test(text) ? `${text.slice(0, ends[1])}]` : undefined;
};

/** The whole records at the start of a file, as UTF-8. Bytes that do not decode are the reader's to refuse. */
export function sampleOf(
  head: Uint8Array<ArrayBuffer>,
  cut: Cut,
  options: ReadOptions,
): { blob: Blob; encoding?: string } | undefined {
  let text: string | undefined;
  try {
    text = new TextDecoder(options.encoding, { fatal: true }).decode(head, { stream: true });
  } catch {
    return { blob: new Blob([head]), encoding: options.encoding };
  }
  text = cut(text, options);
  return text === undefined ? undefined : { blob: new Blob([text]), encoding: 'utf-8' };
}
