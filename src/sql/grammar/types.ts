import type { TypeName } from '../ast';
import type { Cursor } from '../cursor';

const phrases = ['double precision', 'character varying', 'char varying', 'binary varying'];

/** An array of a fixed size is a list like any other. */
export function typeName(cursor: Cursor): TypeName {
  return cursor.nested(1, () => {
    const first = cursor.token;
    let type = { ...elementType(cursor), span: cursor.since(first) };
    while (cursor.at('[') || cursor.at('array')) {
      cursor.accept('array');
      if (cursor.accept('[')) {
        if (!cursor.at(']')) cursor.number();
        cursor.expect(']');
      }
      cursor.deepen();
      type = { name: 'list', modifiers: [], parts: [{ name: '', type }], span: cursor.since(first) };
    }
    return type;
  });
}

function elementType(cursor: Cursor): Omit<TypeName, 'span'> {
  cursor.refuse('enum', 'the type ENUM');
  cursor.refuse('union', 'the type UNION');
  const nested = cursor.acceptOne(['struct', 'row', 'map']);
  if (nested) {
    const parts = cursor.parenthesizedList(() => ({
      name: nested === 'map' ? '' : cursor.label('the name of a field').text,
      type: typeName(cursor),
    }));
    return { name: nested === 'map' ? nested : 'struct', modifiers: [], parts };
  }
  let name = cursor.acceptOne(phrases) ?? cursor.name('a type').text.toLowerCase();
  const modifiers = cursor.at('(') ? cursor.parenthesizedList(() => cursor.number()) : [];
  if (cursor.accept('with', 'time', 'zone')) name += ' with time zone';
  else cursor.accept('without', 'time', 'zone');
  return { name, modifiers };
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
