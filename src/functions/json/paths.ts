/** The ways to name a part of a document: a path such as `$.a[0]`, a pointer such as `/a/0`, a bare key, or an index. */
import { showValue } from '../../core/format';
import { after, ARRAY_TOKEN, childrenOf, OBJECT_TOKEN, spells, TOKEN_WORDS, type Tape } from '../../core/json/tape';
import { VARCHAR } from '../../core/types';
import { encodeText } from '../../core/utf8';
import { refuse } from '../entries';
import { ROOT } from './document';

/** A step of a pointer has both a key and an index. A negative index counts from the end. */
interface Step {
  readonly key?: Uint8Array;
  readonly index?: number;
  /** It takes every child of containers of these kinds. */
  readonly every?: number;
  /** It applies at every depth. */
  readonly descends?: boolean;
}

export interface Path {
  readonly steps: readonly Step[];
  /** It may lead to many values, so functions give a list. */
  readonly isWild: boolean;
}

const STEP = /(\.\.?)?\[(?:(\*)|(#?-)?(\d+)|#)\]|(\.\.?)(?:(\*\*?)|"((?:[^"\\]|\\.)*)"|([^.["][^.[]*))/sy;

function pathSteps(text: string): Step[] {
  const steps: Step[] = [];
  for (STEP.lastIndex = 1; STEP.lastIndex < text.length;) {
    const at = STEP.lastIndex;
    const [, indexDots, star, fromEnd, digits, keyDots, stars, quoted, bare] =
      STEP.exec(text) ??
      refuse(
        `The JSON path ${showValue(text, VARCHAR)} is not valid from position ${at + 1}. Write it like $.a[0]."b c".`,
      );
    const descends = (indexDots ?? keyDots) === '..' || stars === '**';
    if (star || stars) {
      steps.push({
        descends,
        every: descends && stars ? ARRAY_TOKEN | OBJECT_TOKEN : star ? ARRAY_TOKEN : OBJECT_TOKEN,
      });
    } else if (keyDots) steps.push({ descends, key: encodeText(bare ?? quoted.replace(/\\(["\\])/g, '$1')) });
    else steps.push({ descends, index: digits ? (fromEnd ? -digits : +digits) : Infinity });
  }
  return steps;
}

const pointerStep = (part: string): Step => ({
  key: encodeText(part.replaceAll('~1', '/').replaceAll('~0', '~')),
  index: /^(0|[1-9]\d*)$/.test(part) ? Number(part) : undefined,
});

function stepsOf(path: string | bigint): Step[] {
  if (typeof path === 'bigint') return [{ index: Number(path) }];
  if (path.startsWith('$')) return pathSteps(path);
  if (path.startsWith('/')) return path.split('/').slice(1).map(pointerStep);
  return path === '' ? [] : [{ key: encodeText(path) }];
}

export function parsePath(path: string | bigint): Path {
  const steps = stepsOf(path);
  return { steps, isWild: steps.some(({ every, descends }) => every || descends) };
}

/** For where a list cannot be the result. */
export function tamePath(path: string | bigint): Path {
  const parsed = parsePath(path);
  return parsed.isWild ? refuse('A JSON path with a wildcard must be a constant, and not in a list.') : parsed;
}

/** The value of an object's first member with a key. */
export function memberAt(tape: Tape, object: number, key: Uint8Array): number | undefined {
  const { words } = tape;
  for (let at = object + TOKEN_WORDS; at < words[object + 2]; at = after(words, at + TOKEN_WORDS)) {
    if (spells(tape, at, key, 0, key.length)) return at + TOKEN_WORDS;
  }
  return undefined;
}

function childAt(tape: Tape, token: number, { key, index }: Step): number | undefined {
  const kind = tape.words[token];
  if (kind === OBJECT_TOKEN) return key && memberAt(tape, token, key);
  return kind === ARRAY_TOKEN && index !== undefined ? childrenOf(tape, token).at(index) : undefined;
}

/** Follows a path that is not wild. */
export function findOne(tape: Tape, { steps }: Path): number | undefined {
  let token: number | undefined = ROOT;
  for (let i = 0; i < steps.length && token !== undefined; i++) token = childAt(tape, token, steps[i]);
  return token;
}

/** A value and all that is in it, level by level. */
export function descendantsOf(tape: Tape, token: number): number[] {
  const found = [token];
  for (const parent of found) for (const child of childrenOf(tape, parent)) found.push(child);
  return found;
}

export function findAll(tape: Tape, { steps }: Path): number[] {
  let found = [ROOT];
  for (const step of steps) {
    if (step.descends) found = found.flatMap((token) => descendantsOf(tape, token));
    found = found.flatMap((token) =>
      tape.words[token] & (step.every ?? 0) ? childrenOf(tape, token) : (childAt(tape, token, step) ?? []),
    );
  }
  return found;
}
