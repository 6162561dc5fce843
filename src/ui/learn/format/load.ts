/** Makes a lesson's tables in its workspace. */
import type { Lochan } from '../../../client';
import { quoteName } from '../../../sql/names';
import { parse } from '../../../sql/parser';
import { LochanError } from '../../../core/errors';
import { exercisesOf, type DataBlock, type Editable, type Lesson, type Mistake, type Passage } from './lesson';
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
  const blaming = (passage: Passage, work: Promise<unknown>, prefix?: string): Promise<unknown> =>
    work.catch((error) => {
      signal?.throwIfAborted();
      throw blame(error, passage, prefix);
    });
  await db.sql('SET auto_reflections = false');
  for (const block of blocks) {
    if (block.kind === 'setup') await blaming(block.body, db.sql(block.body.text, { signal }));
    else if (block.kind === 'remote')
      await blaming({ text: '', line: block.line }, db.addUrl([block.table], block.url, { signal }));
    else if (block.kind === 'data')
      await blaming(
        block.body,
        loadTable(db, block, ({ text }) => text, signal),
        creation(block),
      );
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
