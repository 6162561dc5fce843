/** COMMENT ON and SET TAGS. */
import type { Dataset } from '../../catalog/dataset';
import type { Draft } from '../../catalog/draft';
import { descriptionVersionOf, folderKey, parentOf } from '../../catalog/folder';
import { LochanError } from '../../core/errors';
import type { StatementOf } from '../../sql/ast';
import type { StatementContext } from '../context';
import { Shapes } from '../lineage/shapes';
import { requireFolder } from './folders';
import { commit, requireColumn, requireDataset } from './target';

export function describeColumn(draft: Draft, { id }: Dataset, column: string, description: string | undefined): void {
  const notes = draft.notes.get(id) ?? draft.snapshot.notes.get(id);
  const columns = new Map(notes?.columns);
  if (description) columns.set(column.toLowerCase(), description);
  else if (!columns.delete(column.toLowerCase())) return;
  draft.notes.set(id, { ...notes, columns });
}

/** Without the spaces around them, and each once, without regard to case. */
function tidy(tags: readonly string[]): string[] {
  const trimmed = tags.map((tag) => tag.trim()).filter(Boolean);
  return trimmed.filter((tag, i) => trimmed.findIndex((other) => other.toLowerCase() === tag.toLowerCase()) === i);
}

export const annotate = ({ what, name, note }: StatementOf<'annotate'>, context: StatementContext): Promise<void> =>
  commit(context, (draft) => {
    const { snapshot } = draft;
    const description = ('description' in note && note.description) || undefined;
    if (what === 'column') {
      const dataset = requireDataset(snapshot, { ...name, path: parentOf(name.path) });
      const shape = new Shapes(snapshot, context.environment).of(dataset);
      if (shape instanceof LochanError) throw new LochanError(shape.code, shape.message, name.span);
      const column = requireColumn(shape.columns, { text: name.path[name.path.length - 1], span: name.span });
      return describeColumn(draft, dataset, column.name, description);
    }
    const key = what === 'schema' ? folderKey(requireFolder(snapshot, name).path) : requireDataset(snapshot, name).id;
    const descriptionVersion = (descriptionVersionOf(snapshot.notes.get(key)) ?? -1) + 1;
    draft.notes.set(key, {
      ...snapshot.notes.get(key),
      ...('tags' in note ? { tags: tidy(note.tags) } : { description, descriptionVersion }),
    });
  });
