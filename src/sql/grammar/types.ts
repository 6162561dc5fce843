import type { TypeName } from '../ast';
import { unsupported, type Cursor } from '../cursor';

const nestedTypes = new Set(['struct', 'row', 'map', 'list', 'array', 'union']);
const phrases = ['double precision', 'character varying', 'char varying', 'binary varying'];

export function typeName(cursor: Cursor): TypeName {
  const first = cursor.token;
  if (nestedTypes.has(first.key)) throw unsupported(`the nested type ${first.key.toUpperCase()}`, first);
  cursor.refuse('enum', 'the type ENUM');
  let name = cursor.acceptOne(phrases) ?? cursor.name('a type').text.toLowerCase();
  const modifiers = cursor.at('(') ? cursor.parenthesizedList(() => cursor.number()) : [];
  if (cursor.accept('with', 'time', 'zone')) name += ' with time zone';
  else cursor.accept('without', 'time', 'zone');
  if (cursor.accept('[') || cursor.accept('array')) throw unsupported('the nested type LIST', cursor.since(first));
  return { name, modifiers, span: cursor.since(first) };
}

/** Whether a typed literal starts here, such as `DATE '2024-01-01'`. */
export function atTypedLiteral(cursor: Cursor): boolean {
  if (cursor.token.kind !== 'word') return false;
  const { kind, key } = cursor.peek(1);
  return (
    kind === 'string' ||
    key === 'precision' ||
    ((key === 'with' || key === 'without') && cursor.peek(2).key === 'time') ||
    (key === '(' && /^(decimal|numeric|timestamp|varchar)$/.test(cursor.token.key))
  );
}
