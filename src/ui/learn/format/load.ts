/** Makes a lesson's tables in its workspace. */
import type { Lochan } from '../../../client';
import { LochanError } from '../../../core/errors';
import { quoteName, quotePath } from '../../../sql/names';
import { parse } from '../../../sql/parser';
import { FIGURES } from '../figures/registry';
import { namesIn, type Block, type DataBlock, type Editable, type Lesson, type Mistake, type Passage } from './lesson';
import { blame } from './mistakes';

const creation = ({ table }: DataBlock): string => `CREATE OR REPLACE TABLE ${quoteName(table)} AS `;

/** Makes or replaces a block's table, from what `textOf` says that its parts are now. */
export async function loadTable(
  db: Lochan,
  block: DataBlock,
  textOf: (part: Editable) => string,
  signal?: AbortSignal,
): Promise<void> {
  const { table, format, body, schema } = block;
  const text = textOf(body);
  if (format !== 'sql') {
    const message = schema && textOf(schema).trim();
    const options = { format, replace: true, fresh: true, signal, ...(message && { schema: message }) };
    await db.addFile([table], new File([text], `${table}.${format}`), options);
  } else if (parse(creation(block) + text).length === 1) await db.sql(creation(block) + text, { signal });
  else throw new LochanError('invalid_query', 'A table is made from one query.');
}

/** Loads the lesson as its teacher wrote it. A failure is a `MistakeAt`. */
export async function loadLesson(db: Lochan, { blocks }: Lesson, signal?: AbortSignal): Promise<void> {
  await db.sql('SET auto_reflections = false');
  for (const block of blocks) {
    try {
      if (block.kind === 'setup') await db.sql(block.body.text, { signal });
      else if (block.kind === 'remote') await db.addUrl([block.table], block.url, { signal });
      else if (block.kind === 'data') await loadTable(db, block, ({ text }) => text, signal);
    } catch (error) {
      signal?.throwIfAborted();
      if (block.kind === 'setup') throw blame(error, block.body);
      if (block.kind === 'remote') throw blame(error, { text: '', line: block.line });
      if (block.kind !== 'data') throw error;
      const isOfSchema = (error as Error).message.startsWith('The option schema');
      throw blame(error, (isOfSchema && block.schema) || block.body, creation(block));
    }
  }
}

/** The queries that a block counts on, each with the place that is to blame if it fails. */
function demandsOf(block: Block): { sql: string; place: Passage }[] {
  if (block.kind === 'exercise') return [{ sql: block.reference.text, place: block.reference }];
  if (block.kind !== 'figure') return [];
  const { name, options, line } = block;
  const names = (FIGURES[name].columns ?? []).flatMap((option) => namesIn(options[option]));
  return names.map((column) => ({
    sql: `SELECT ${name === 'assembly' ? quotePath(column.split('.')) : quoteName(column)} FROM ${quoteName(options.table)}`,
    place: { text: '', line },
  }));
}

/** What is wrong with the exercises' reference queries and the figures' columns, once the tables are there. */
export async function checkNames(db: Lochan, { blocks }: Lesson): Promise<Mistake[]> {
  const checks = blocks.flatMap(demandsOf).map(({ sql, place }) =>
    db.check(sql).then(
      () => [],
      (error) => [blame(error, place)],
    ),
  );
  return (await Promise.all(checks)).flat();
}
