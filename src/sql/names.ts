import type { Name, TypeName } from './ast';
import { contextualWords, isFreeWord } from './keywords';

export const quoteString = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** A name as a person writes it, in quotes only where it needs them. */
export function spellName(name: string): string {
  const key = name.toLowerCase();
  const isPlain = /^[a-z_][a-z\d_]*$/i.test(name) && isFreeWord(key) && !contextualWords.has(key);
  return isPlain ? name : `"${name.replaceAll('"', '""')}"`;
}

/** A name as SQL text, in quotes where DuckDB would put them. */
export const quoteName = (name: string): string => (alsoQuoted.has(name.toLowerCase()) ? `"${name}"` : spellName(name));

export const quotePath = (path: readonly string[]): string => path.map(quoteName).join('.');

/** Common names that are among DuckDB's keywords, so that it quotes them when it names an output column. */
const alsoQuoted = new Set(
  `action admin class comment content cost cube current data database day days decade century document domain event
   exclude filter first format function groups header hour hours index input key label language last level location map
   method minute minutes mode month months name names next off operator option options over owner partition password
   percent plans policy program quarter range read ref release rename repeat replace role rollup rows rule sample schema search
   second seconds sequence server session set share source start statement storage system tables target temp text time
   timestamp type types user value version view week weeks work year years zone`.split(/\s+/),
);

export const nameList = (names: readonly Name[]): string => `(${names.map(({ text }) => quoteName(text)).join(', ')})`;

const typeSpellings = new Map([
  ['int', 'integer'],
  ['text', 'varchar'],
  ['numeric', 'decimal'],
  ['real', 'float'],
  ['double precision', 'double'],
  ['int8', 'bigint'],
  ['date', '"date"'],
]);

export function printType({ name, modifiers, parts }: TypeName): string {
  if (parts) {
    const inside = parts.map((part) => phrase(part.name && quoteName(part.name), printType(part.type))).join(', ');
    return name === 'list' ? `${inside}[]` : `${name.toUpperCase()}(${inside})`;
  }
  const [, base, zone = ''] = /^(.*?)( with time zone)?$/s.exec(typeSpellings.get(name) ?? name) ?? [];
  return (base + (modifiers.length ? `(${modifiers.join(', ')})` : '') + zone).toUpperCase();
}

/** The parts that are there, between spaces. */
export const phrase = (...parts: readonly (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');
