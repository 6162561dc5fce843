import type { View } from '../../catalog/dataset';
import { shortPath, type Path } from '../../catalog/path';
import type { Span } from '../../core/errors';
import { tokenize } from '../../sql/lexer';
import { parseQuery } from '../../sql/parser';
import { quoteName, quotePath, quoteString } from '../../sql/names';
import { walk } from '../../sql/traversal';
import { referencesOf } from './dependencies';

const lower = (parts: readonly string[]): string[] => parts.map((part) => part.toLowerCase());

/** What in a view's text a new name could collide with, or has to be carried over to. */
function survey(sql: string) {
  const commonTables = new Set<string>();
  /** Where a dataset is named in a FROM clause without an alias. */
  const unaliased = new Set<number>();
  /** The dotted names of columns and stars. They may begin with a table's. */
  const dotted: { readonly parts: readonly string[]; readonly start: number }[] = [];
  walk(parseQuery(sql), (node) => {
    if (node.kind === 'query')
      for (const { name } of node.with?.tables ?? []) commonTables.add(name.text.toLowerCase());
    if (node.kind === 'table' && !node.alias) unaliased.add(node.name.span.start);
    if (node.kind === 'column') dotted.push({ parts: lower(node.path), start: node.span.start });
    if (node.kind === 'star' && node.table) dotted.push({ parts: [...lower(node.table), '*'], start: node.span.start });
  });
  return { commonTables, unaliased, dotted };
}

/** A view's text with the new names of the datasets that have moved. All else stays as it was written. */
export function retarget(view: View, movedTo: (parts: readonly string[]) => Path | undefined): string {
  const { commonTables, unaliased, dotted } = survey(view.sql);
  const tokens = tokenize(view.sql);
  const edits = new Map<number, Span & { readonly text: string }>();

  /** In `space.t.column`, the parts before the column have to follow the table. */
  function requalify(written: readonly string[], name: string): void {
    for (const { parts, start } of dotted) {
      const length = parts.indexOf(written[written.length - 1], 1) + 1;
      const shared = Math.min(length, written.length);
      if (length < 2 || length === parts.length) continue;
      if (!written.slice(-shared).every((part, i) => part === parts[length - shared + i])) continue;
      const last = tokens[tokens.findIndex((token) => token.start === start) + 2 * (length - 1)];
      edits.set(start, { start, end: last.end, text: name });
    }
  }

  for (const reference of referencesOf(view)) {
    const path = reference.kind === 'path' && movedTo(reference.path);
    if (!path) continue;
    const { span } = reference;
    const written = lower(reference.path);
    const [was, is] = [written[written.length - 1], path[path.length - 1].toLowerCase()];
    const parts = commonTables.has(is) ? path : shortPath(path);
    let text = view.sql[span.start] === "'" ? quoteString(parts.join('.')) : quotePath(parts);
    if (unaliased.has(span.start)) {
      const keepsName = was !== is && dotted.some(({ parts: [first] }) => first === was || first === is);
      if (keepsName) text += ` AS ${quoteName(reference.path[written.length - 1])}`;
      else requalify(written, text);
    }
    edits.set(span.start, { ...span, text });
  }
  return [...edits.values()]
    .sort((a, b) => b.start - a.start)
    .reduce((sql, { start, end, text }) => sql.slice(0, start) + text + sql.slice(end), view.sql);
}
