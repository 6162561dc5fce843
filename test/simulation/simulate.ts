/** One seed's life of a workspace: rounds of overlapping statements and a fault, each checked against the model. */
import { isDeepStrictEqual } from 'node:util';
import { openDB } from 'idb';
import { expect } from 'vitest';
import { Choices } from '../fuzz/choices';
import { parquetOf } from '../unit/reflections/parquet';
import { startHost } from '../unit/sources/host';
import { actionsFrom, csvOf, rowsQuery, setUp, streamFrom, totalsQuery, valuesOf } from './actions';
import { clearRealTimeout, realTimeout, startBrowser, Tab } from './browser';
import { damageDerived, faultFrom } from './faults';
import { canonical, serialOutcomes, totalsOf, type Outcome, type State } from './model';

const ROUNDS = 30;
const PATIENCE_MILLIS = 60_000;
const REFUSALS = ['not_found', 'already_exists', 'constraint'];

const remoteRows = (version: number) =>
  Array.from({ length: 10 + version }, (_, i) => ({ id: 1e6 + 100 * version + i, g: i % 4, n: i + version }));
const remoteFiles = await Promise.all([0, 1, 2].map((version) => parquetOf(valuesOf(remoteRows(version)))));

const eventsUpTo = (round: number) => Array.from({ length: 3 * round }, (_, id) => ({ id }));

function inTime<T>(promise: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = realTimeout(() => reject(new Error('A promise hangs.')), PATIENCE_MILLIS);
    promise.then(resolve, reject).finally(() => clearRealTimeout(timer));
  });
}

/** Reads the whole workspace, and sees that its reflections agree with their tables. */
async function observe(db): Promise<State> {
  const columns = await db.rows('SELECT table_name, column_name FROM information_schema.columns');
  const reflections = await db.rows('FROM sys.reflections');
  const offsets = await db.rows('FROM sys.offsets');
  const state: State = {};
  for (const name of ['plain', 'keyed', 'events', 'one', 'two', 'remote', 'text']) {
    const own = columns.filter((column) => column.table_name === name);
    if (own.length === 0) continue;
    const rows = await db.rows(rowsQuery(name).replace('SELECT', 'SELECT /*+ NO_REFLECTIONS */'));
    const all = reflections.filter((each) => each.dataset_name.endsWith(name)).map((each) => each.reflection_name);
    if (all.length) {
      expect(await db.rows(totalsQuery(name)), `the totals of ${name}`).toEqual(totalsOf(rows));
      expect(await db.rows(rowsQuery(name)), `the rows of ${name}`).toEqual(rows);
    }
    const offset = offsets.find((each) => each.table_name.endsWith(name))?.last_offset;
    state[name] = {
      rows,
      hasNote: own.some((column) => column.column_name === 'note'),
      offset: offset === undefined ? undefined : Number(offset),
      reflections: all.filter((reflection) => !reflection.startsWith('auto')),
    };
  }
  return canonical(state);
}

function outcomeOf(error, excuses: readonly string[]): Outcome {
  if (REFUSALS.includes(error.code)) return { refusal: error.code };
  if (error.code === 'conflict' || excuses.includes(error.code)) return 'hindered';
  if (error.code === 'killed' || error.code === 'closed') return 'lost';
  throw error;
}

/** The segments that are stored and that no record lists, and the other way round. */
async function strays() {
  const database = await openDB('lochan/test');
  const [records, small, chunks] = await Promise.all(
    ['records', 'small', 'chunks'].map((name) => database.getAllKeys(name)),
  );
  database.close();
  const listed = records.flatMap((key) => /^segment\/(.*)/.exec(String(key))?.[1] ?? []);
  const stored = [...small, ...chunks.map((key) => key[0])];
  return [...stored.filter((id) => !listed.includes(id)), ...listed.filter((id) => !stored.includes(id))];
}

/** Throws if the workspace ever differs from the model. `log` gets a line for everything that is done. */
export async function simulate(seed: number, log: (line: string) => void) {
  const choices = new Choices(seed);
  const nextAction = actionsFrom(choices);
  const options = { workers: 1 + choices.below(2), segmentRows: choices.pick([4, 16, 64, undefined]) };
  const tabs = choices.several(1, 3, () => new Tab());
  const hasStream = choices.chance(40);
  const [host, browser] = [await startHost(), startBrowser()];
  log(`${tabs.length} tabs with ${JSON.stringify(options)}`);
  let state: State = {
    plain: { rows: [] },
    keyed: { rows: [] },
    events: { rows: [] },
    remote: { rows: remoteRows(0) },
    text: { rows: remoteRows(0) },
  };

  async function round() {
    let calls = choices.several(1, 4, () => ({ tab: choices.below(tabs.length), action: nextAction() }));
    const fault = choices.chance(60) ? faultFrom(choices, calls[0].tab) : undefined;
    if (fault) log(`fault: ${fault.text}`);
    // Where storage is full, a DROP that fails may have deleted its rows, and must be repeated.
    const drop = fault?.codes.includes('limit_exceeded') && calls.find(({ action }) => action.text.startsWith('DROP'));
    if (drop) calls = [drop];
    fault?.inject(tabs, host);
    const ended = await Promise.all(
      calls.map(async ({ tab, action }) => {
        const note = (result: string) => log(`tab ${tab}: ${action.text} -> ${result}`);
        const outcome = await inTime(tabs[tab].call(action.run)).then(
          (value) => (note(JSON.stringify(value)), { value }),
          (error) => (note(`${error.code}: ${error.message}`), outcomeOf(error, fault?.codes ?? [])),
        );
        return [action, outcome] as const;
      }),
    );
    // The fault may then strike the work that statements leave to the background.
    if (choices.chance(20)) await new Promise((resolve) => realTimeout(resolve, 50));
    for (const tab of tabs) tab.onEvent = tab.refusal = undefined;
    host.habit = undefined;
    for (const tab of tabs) if (tab.isKilled) await inTime(tab.open(options));
    if (drop && ended[0][1] === 'hindered')
      ended[0] = [drop.action, { value: await inTime(tabs[drop.tab].call(drop.action.run)) }];

    const found = await inTime(choices.pick(tabs).call(observe));
    const allowed = Array.from(serialOutcomes(state, ended as never), canonical);
    if (allowed.length === 0) throw new Error('No order of the last statements gives their results.');
    expect(found).toEqual(allowed.find((each) => isDeepStrictEqual(each, found)) ?? allowed[0]);
    state = found as State;
  }

  async function changeRemote(version = choices.below(remoteFiles.length)) {
    log(`the host has version ${version}`);
    host.publish('/remote.parquet', remoteFiles[version]);
    await inTime(choices.pick(tabs).call((db) => db.sql('ALTER TABLE remote REFRESH METADATA')));
    state.remote.rows = remoteRows(version);
  }

  try {
    for (const tab of tabs) await tab.open(options);
    host.publish('/remote.parquet', remoteFiles[0]);
    host.publish('/text.csv', csvOf(remoteRows(0)));
    for (const step of setUp(host.origin))
      await tabs[0].call((db) => (typeof step === 'string' ? db.sql(step) : step(db)));
    host.publish('/feed.json', '[]');
    if (hasStream) await tabs[0].call((db) => db.sql(streamFrom(host.origin)));
    for (let number = 1; number <= ROUNDS; number++) {
      log(`round ${number}`);
      host.publish('/feed.json', JSON.stringify(eventsUpTo(number)));
      if (choices.chance(8)) await changeRemote();
      if (choices.chance(15)) log(await damageDerived(choices));
      await round();
    }
    log('all tabs are killed, and one is opened');
    for (const tab of tabs) tab.kill();
    await tabs[0].open(options);
    expect(await inTime(tabs[0].call(observe))).toEqual(state);
    const fed = () => tabs[0].call((db) => db.rows('FROM fed ORDER BY id'));
    if (hasStream) await expect.poll(fed, { timeout: PATIENCE_MILLIS }).toEqual(eventsUpTo(ROUNDS));
    await expect.poll(strays, { timeout: PATIENCE_MILLIS }).toEqual([]);
    const unforeseen = browser.warnings.filter(({ error }) => !error?.code || error.code === 'internal');
    expect(unforeseen.map(({ text, error }) => `${text} ${error?.stack}`)).toEqual([]);
  } finally {
    for (const tab of tabs) tab.kill();
    await browser.close();
    host.close();
  }
}
