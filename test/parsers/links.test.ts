import { LochanError } from '../../src/core/errors';
import { loadModel } from '../../src/ui/explore/model/load';
import { ask } from '../../src/ui/explore/queries/answer';
import { questionOf } from '../../src/ui/explore/queries/question';
import { Source } from '../../src/ui/explore/queries/source';
import { fitView } from '../../src/ui/explore/state/fit';
import { fromParams } from '../../src/ui/explore/state/link';
import { filterText, titleOf } from '../../src/ui/explore/state/wording';
import { Sheet } from '../../src/ui/explore/views/sheet';
import { readOptions, subjectOf } from '../../src/ui/embed/options';
import { applyDatasets, applyDocuments } from '../../src/ui/manifest/apply';
import { pack, unpack } from '../../src/ui/manifest/packing';
import { readManifest } from '../../src/ui/manifest/schema';
import { EDGE_TEXTS, mutatedJson, mutatedText, partsOf } from './mutations';
import { closedWorkspace, patience, tries } from './trials';

const TABLE = `CREATE TABLE e AS SELECT TIMESTAMP '2024-01-01' + to_hours(i * 9) AS happened, 'p' || i % 3 AS page,
  i * 1.5 AS added, i % 2 = 0 AS robot, ['a', 'b'] AS tags FROM range(8) AS r(i)`;

const VIEWS = [
  {
    filters: [
      { kind: 'values', dimension: 'page', values: ['p1', null], exclude: true },
      { kind: 'relative', dimension: 'happened', count: 7, unit: 'day', anchor: 'newest' },
    ],
    splits: [{ dimension: 'happened', grain: 'day' }],
    measures: [{ name: 'added', format: 'percent' }],
    zone: 'Asia/Tokyo',
    compare: 'period',
  },
  {
    filters: [
      { kind: 'regexp', dimension: 'tags', text: '^a|b' },
      { kind: 'fixed', dimension: 'happened', from: 1704067200000, to: 1714067200000 },
      { kind: 'measure', dimension: 'page', measure: 'added', op: '>', value: 1 },
    ],
    splits: [
      { dimension: 'page', limit: 2, sort: { measure: 'added', descending: true } },
      { dimension: 'robot', across: true },
    ],
    look: 'pivot',
    percent: 'parent',
  },
  {
    filters: [{ kind: 'range', dimension: 'added', from: 1, to: 9 }],
    splits: [{ dimension: 'added', bin: 2 }],
    measures: [{ name: 'twice' }],
    pins: ['page'],
    definitions: [{ role: 'measure', name: 'twice', label: 'Twice', formula: 'sum(added) * 2' }],
  },
];

const MANIFEST = {
  version: 1,
  title: 'Edits',
  views: [{ name: 'a.v', sql: 'SELECT page, added FROM e', columns: ['p'] }],
  reflections: [{ dataset: 'a.v', name: 'r', using: 'DISPLAY (p)' }],
  queries: [{ name: 'All', sql: 'FROM e' }],
  charts: [{ name: 'Days', dataset: 'e', ...VIEWS[0] }],
  dashboards: [{ name: 'Main', tiles: [{ chart: 'Days', width: 6, height: 'tall' }], zone: 'UTC' }],
};
const SOURCES = [{ name: 's', url: ['a.csv'], options: { delimiter: ';', types: { n: 'DATE' }, region: 'x' } }];

tries("JSON in an explorer's link", 150, async () => {
  const db = await closedWorkspace(TABLE);
  const columns = await db.rows("FROM sys.columns WHERE path = 'e'");
  return {
    make: (choices) =>
      Object.fromEntries(
        Object.entries(choices.pick(VIEWS)).map(([part, value]) => {
          if (typeof value === 'string') return [part, choices.chance(10) ? choices.pick(EDGE_TEXTS) : value];
          return [part, choices.chance(45) ? mutatedJson(choices, value, partsOf(VIEWS)) : JSON.stringify(value)];
        }),
      ),
    async run(params) {
      const { value: linked, notices } = fromParams('e', params);
      const model = await loadModel(db, { path: 'e', name: 'e', columns }, linked.definitions ?? []);
      const { value: view } = fitView(linked, model);
      titleOf(view, model);
      for (const filter of view.filters) filterText(filter, model, view.zone);
      new Sheet(view, await ask(questionOf(view, model), new Source(db, model, 'Test'), patience()));
      // A link is never refused whole: the page tells what it left out.
      if (notices.length > 0) throw new LochanError('invalid_argument', notices[0]);
    },
  };
});

tries('JSON in a manifest', 200, async () => {
  const db = await closedWorkspace(TABLE);
  return {
    make: (choices) =>
      mutatedJson(choices, choices.chance(20) ? { sources: SOURCES } : MANIFEST, partsOf([MANIFEST, SOURCES])),
    async run(json) {
      const manifest = readManifest(json);
      await db.sql('DROP VIEW IF EXISTS a.v');
      await applyDatasets(db, manifest, 'http://127.0.0.1/');
      await applyDocuments(db, manifest);
    },
  };
});

tries("text in a share link or an embed's address", 300, async () => {
  const packed = await pack(MANIFEST);
  const search =
    'mode=chart&chart=Days&dashboard=Main&query=All&theme=dark&readonly&dimensions=a,b&hosts=http://127.0.0.1';
  return {
    make: (choices) =>
      choices.chance(50) ? [mutatedText(choices, packed), search] : [packed, mutatedText(choices, search)],
    run: async ([fragment, query]) => subjectOf(readOptions(query), readManifest(await unpack(fragment))),
  };
});
