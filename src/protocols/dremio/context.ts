/** Dremio's `context`: the space or folder that relative names are in. */
import { folderPath } from '../../catalog/folder';
import type { Snapshot } from '../../catalog/snapshot';
import type { Span } from '../../core/errors';
import { datasetsIn } from '../../plan/bind';
import type { Statement } from '../../sql/ast';
import { quotePath, quoteString } from '../../sql/names';
import { parse } from '../../sql/parser';
import { invalid } from '../body';

interface Written {
  readonly path: readonly string[];
  readonly span: Span;
}

/** The datasets that a statement makes or changes. */
function targetsOf(statement: Statement): Written[] {
  const isFolder =
    statement.kind === 'createSchema' ||
    statement.kind === 'source' ||
    ('what' in statement && statement.what === 'schema');
  const { name, table } = statement as { readonly name?: object; readonly table?: object };
  return isFolder ? [] : [name, table].filter((named): named is Written => !!named && 'path' in named);
}

/** The text with whole paths. A name that starts with a space's is whole already, unless the context has such a dataset. */
export function inContext(sql: string, context: readonly string[], field: string, snapshot: Snapshot): string {
  if (context.length === 0) return sql;
  if (!snapshot.findFolder(context) && !snapshot.findFolder(context.slice(0, 1))?.source)
    throw invalid(`The field "${field}" names no space or folder.`);
  const isSpace = (name: string): boolean => /^(sys|information_schema)$/i.test(name) || !!snapshot.findFolder([name]);
  const names = parse(sql).flatMap((statement) => [
    ...targetsOf(statement),
    ...datasetsIn(statement).filter((reference) => reference.kind === 'path'),
  ]);
  return [...new Map(names.map((name) => [name.span.start, name])).values()]
    .sort((a, b) => b.span.start - a.span.start)
    .reduce((text, { path, span }) => {
      const whole = [...folderPath(context), ...path];
      if (path.length > 1 && isSpace(path[0]) && !snapshot.find(whole)) return text;
      const spelled = text[span.start] === "'" ? quoteString(whole.join('.')) : quotePath(whole);
      return `${text.slice(0, span.start)}${spelled}${text.slice(span.end)}`;
    }, sql);
}
