import type { Span } from '../../core/errors';
import type { SyntaxOutline } from './types';

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
const isPath = (value: unknown): value is string[] => Array.isArray(value) && typeof value[0] === 'string';

/** A flag is told by its name, and so is the ALL of `groupBy`. */
function wordsFor(key: string, value: unknown): string[] {
  if (isPath(value)) return [value.join('.')];
  if (key === 'value' && !isObject(value)) return [String(value)];
  if (value === true) return [key];
  if (value === 'all' && key === 'groupBy') return ['group by all'];
  return typeof value === 'string' || typeof value === 'number' ? [String(value)] : [];
}

/** Any part of a syntax tree in one shape, so that nobody who draws it has to know each kind of node. */
export function outline(role: string, part: unknown, around: Span): SyntaxOutline[] {
  if (Array.isArray(part)) return part.flatMap((item) => outline(role, item, around));
  if (!isObject(part)) return [];
  const { kind, span: own, ...members } = part as { kind?: string; span?: Span };
  const entries = Object.entries(members);
  const children = entries
    .flatMap(([key, member]) => outline(key, member, own ?? around))
    .sort((a, b) => a.span.start - b.span.start);
  const detail = entries.flatMap(([key, member]) => wordsFor(key, member)).join(' ');
  if (!kind && !detail && children.length <= 1) return children.map((child) => ({ ...child, role }));
  const span = own ?? {
    start: children.at(0)?.span.start ?? around.start,
    end: children.at(-1)?.span.end ?? around.end,
  };
  return [{ role, kind, detail, span, children }];
}
