/** Makes a lesson's tables in its workspace. */
import type { Lochan } from '../../../client';
import { quoteName } from '../../../sql/names';
import { parse } from '../../../sql/parser';
import { LochanError } from '../../../core/errors';
import { exercisesOf, type DataBlock, type Editable, type Lesson, type Mistake } from './lesson';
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
    await db.addFile([table], new Blob([text]), options);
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

/** What is wrong with the exercises' reference queries, once the tables are there. */
export async function checkReferences(db: Lochan, lesson: Lesson): Promise<Mistake[]> {
  const checks = exercisesOf(lesson).map(({ reference }) =>
    db.check(reference.text).then(
      () => [],
      (error) => [blame(error, reference)],
    ),
  );
  return (await Promise.all(checks)).flat();
}
