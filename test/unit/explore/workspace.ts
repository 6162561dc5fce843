import { afterAll, beforeAll } from 'vitest';
import { loadModel } from '../../../src/ui/explore/model/load';
import { ask } from '../../../src/ui/explore/queries/answer';
import { questionOf } from '../../../src/ui/explore/queries/question';
import { Source } from '../../../src/ui/explore/queries/source';
import { fitView } from '../../../src/ui/explore/state/fit';
import { blankView } from '../../../src/ui/explore/state/view';
import { Sheet } from '../../../src/ui/explore/views/sheet';
import { openEngine } from '../../harness/engine';

/** An event every 23 minutes of 2024, with skewed text, NULLs and lists. */
const EVENTS = `
  CREATE TABLE events AS
  SELECT TIMESTAMP '2024-01-01' + to_minutes(i * 23) AS happened, TIMESTAMPTZ '2024-01-01 00:00:00+00' + to_minutes(i * 23) AS instant,
    (TIMESTAMP '2024-01-01' + to_minutes(i * 23))::DATE AS day,
    'page ' || floor(sqrt(hash(i, 1) % 400))::INTEGER AS page, 'user ' || floor(sqrt(hash(i, 2) % 900))::INTEGER AS "user",
    ['Chile', 'Kenya', '', NULL][1 + (hash(i, 3) % 4)::INTEGER] AS country, i % 3 = 0 AS is_robot,
    CASE WHEN i % 11 > 0 THEN (hash(i, 4) % 500)::INTEGER - 40 END AS added, (i % 10) / 10 AS score, NULL::VARCHAR AS nothing,
    [['a'], ['a', 'b', 'a'], ['c', NULL], [], NULL][1 + (hash(i, 5) % 5)::INTEGER] AS tags
  FROM range(22900) t(i)`;

/** One database for a file's tests. */
export function explore(setUp = EVENTS, options = {}) {
  const workspace = {
    db: undefined,

    async model(path = 'events', definitions = []) {
      const columns = await workspace.db.rows('FROM sys.columns WHERE path = ?', { params: [path] });
      return loadModel(workspace.db, { path, name: path, columns }, definitions);
    },

    /** Splits and measures may be given by their names. */
    async show({ splits = [], measures = [], dataset = 'events', now = undefined, ...rest }) {
      const model = await workspace.model(dataset, rest.definitions);
      const { value: view, notices } = fitView(
        {
          ...blankView(dataset),
          ...rest,
          splits: splits.map((dimension) => (dimension.dimension ? dimension : { dimension })),
          measures: measures.map((name) => ({ name })),
        },
        model,
      );
      if (notices.length > 0) throw new Error(notices.join(' '));
      return new Sheet(view, await ask(questionOf(view, model), new Source(workspace.db, model, 'Test', () => now)));
    },

    /** Rows as lists, with times in milliseconds. */
    plain: async (sql) =>
      (await workspace.db.rows(sql)).map((row) =>
        Object.values(row).map((value) => (value instanceof Date ? +value : value)),
      ),
  };
  beforeAll(async () => {
    workspace.db = await openEngine({ workers: 1, ...options });
    await workspace.db.sql(setUp);
  });
  afterAll(() => workspace.db.close());
  return workspace;
}

/** The keys and the amounts of each row at one depth. */
export const linesOf = (sheet, depth = sheet.answer.rows.levels.length, read = 'amount') =>
  sheet.answer.rows.tiers[depth].map(({ path }) => [
    ...path,
    ...sheet.figures.map((figure) => sheet[read]({ row: path, column: [] }, figure)),
  ]);
