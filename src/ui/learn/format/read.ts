/** From a lesson's Markdown to its blocks. */
import type { Token } from 'markdown-it';
import { BlockReader, KINDS } from './blocks';
import { Fence } from './fence';
import type { Block, Lesson, Mistake } from './lesson';
import { MistakeAt, oneOf } from './mistakes';
import { htmlOf, plainText, tokensOf, type Bases } from './prose';

const kindNamed = (word: string): (typeof KINDS)[number] | undefined => KINDS.find((kind) => kind === word);

/** A fence that names only a language, or nothing, is code to look at. */
const isLive = ({ type, info }: Token): boolean =>
  type === 'fence' && (/\S\s+\S/.test(info) || kindNamed(info.trim()) !== undefined);

function readBlock({ info, content, markup, map, level }: Token, reader: BlockReader): Block | undefined {
  const [first, end] = map ?? [0, 0];
  const fence = new Fence(info, content, first + 1);
  const lines = content === '' ? [] : content.replace(/\n$/, '').split('\n');
  // Markdown lets a fence run to the end of the file, and takes the start of the next one for its content.
  if (first + lines.length + 2 > end || lines.some((line) => line.startsWith(markup)))
    throw fence.mistake(`This block is not closed. End it with a line of ${markup}.`);
  if (level > 0) throw fence.mistake('This block cannot be inside a list or a quotation.');
  const opening = fence.word('its kind');
  const [language, word] = kindNamed(opening) ? [undefined, opening] : [opening, info.trim().split(/\s+/)[1]];
  const kind = kindNamed(word);
  if (!kind) throw fence.mistake(`"${language} ${word}" names no kind of block. Choose ${oneOf(KINDS)}.`);
  if (language) fence.word('its kind');
  const block = reader[kind](fence, language);
  fence.finish();
  return block;
}

/** It goes on after a mistake, so that the teacher sees all of them at once. */
export function readLesson(text: string, bases: Bases): Lesson {
  const tokens = tokensOf(text);
  const [reader, blocks, mistakes] = [new BlockReader(bases), [] as Block[], [] as Mistake[]];
  const title = tokens.at(0)?.tag === 'h1' ? plainText(tokens.splice(0, 3)[1]) : '';
  if (!title) {
    const line = (tokens.at(0)?.map?.[0] ?? 0) + 1;
    mistakes.push({ line, message: 'A lesson is Markdown that begins with its title, as in "# Joins".' });
  }
  let start = 0;
  const endProse = (end: number): void => {
    if (end > start) blocks.push({ kind: 'prose', html: htmlOf(tokens.slice(start, end), bases) });
    start = end + 1;
  };
  for (const [index, token] of tokens.entries()) {
    if (!isLive(token)) continue;
    endProse(index);
    try {
      const block = readBlock(token, reader);
      if (block) blocks.push(block);
    } catch (error) {
      if (!(error instanceof MistakeAt)) throw error;
      mistakes.push({ line: error.line, message: error.message });
    }
  }
  endProse(tokens.length);
  for (const block of blocks) {
    if (block.kind !== 'figure' || !(Number(block.options.slow) > reader.workers)) continue;
    const message = `This figure slows leaf ${block.options.slow}, and the lesson has fewer. Add a block "settings workers=${block.options.slow}".`;
    mistakes.push({ line: block.line, message });
  }
  return { title, workers: reader.workers, blocks, mistakes };
}

/** The title and the first paragraph, as plain text. */
export function outlineOf(text: string): { title: string; summary: string } {
  const tokens = tokensOf(text);
  const [title, summary] = ['h1', 'p'].map((wanted) => {
    const opening = tokens.findIndex(({ tag }) => tag === wanted);
    return opening < 0 ? '' : plainText(tokens[opening + 1]);
  });
  return { title, summary };
}
