import { openDB } from 'idb';
import type { Choices } from '../fuzz/choices';
import type { startHost } from '../unit/sources/host';
import type { Tab } from './browser';

export interface Fault {
  readonly text: string;
  /** The codes with which it may fail a statement, which has then changed nothing. */
  readonly codes: readonly string[];
  /** Lasts until the tabs' and the host's hooks are taken off. */
  inject(tabs: readonly Tab[], host: Awaited<ReturnType<typeof startHost>>): void;
}

const BAD_HABITS = {
  'is busy': (_, response) => !!response.writeHead(503).end(),
  'hangs up': (_, response) => !!response.destroy(),
  'cuts its answer short': () => ({ cutShort: true }),
};

export function faultFrom(choices: Choices, tab: number): Fault {
  const upTo = (most: number) => choices.below(1 + choices.below(most));

  const atEvent = (
    text: string,
    codes: string[],
    strike: (tab: Tab) => void,
    count = upTo(choices.pick([20, 60, 200])),
  ): Fault => ({
    text: `${text} of tab ${tab} at its event ${count}`,
    codes,
    inject(tabs) {
      let events = 0;
      tabs[tab].onEvent = () => events++ === count && strike(tabs[tab]);
    },
  });

  const inStorage = (
    mode: string,
    error: string,
    first = upTo(8),
    count = choices.pick([1, 1, 3, Infinity]),
  ): Fault => ({
    text: `${error} in ${count} ${mode} transactions of tab ${tab}, from number ${first}`,
    codes: [error === 'QuotaExceededError' ? 'limit_exceeded' : 'storage'],
    inject(tabs) {
      let number = -1;
      tabs[tab].refusal = (used) => (used === mode && ++number >= first && number < first + count ? error : undefined);
    },
  });

  const onHost = (habit = choices.pick(Object.keys(BAD_HABITS)), count = choices.pick([1, 3, Infinity])): Fault => ({
    text: `the host ${habit}, ${count} times`,
    codes: ['network'],
    inject(_, host) {
      let requests = 0;
      host.habit = (request, response) => requests++ < count && BAD_HABITS[habit](request, response);
    },
  });

  return choices.weighted(
    [3, () => atEvent('kill the page', [], (victim) => victim.kill())],
    [2, () => atEvent('kill the broker', [], (victim) => victim.killWorker('broker'))],
    [3, () => atEvent('kill a leaf', [], (victim) => victim.killWorker('leaf'))],
    [2, () => inStorage('readwrite', 'QuotaExceededError')],
    [2, () => inStorage('readwrite', 'UnknownError')],
    [2, () => inStorage('readonly', 'UnknownError')],
    [2, onHost],
    [1, () => atEvent('cancel the jobs', ['cancelled'], (victim) => victim.cancel())],
  );
}

/** Changes a byte of something that can be made again: a reflection, the copy of a remote text, or a cached column. */
export async function damageDerived(choices: Choices): Promise<string> {
  const [which, where] = [choices.below(1000), choices.below(1000)];
  const database = await openDB('lochan/test');
  const transaction = database.transaction(['records', 'small', 'fetched'], 'readwrite');
  const records = await transaction.objectStore('records').getAll();
  // Their keys are random, and the seed must decide.
  records.sort((a, b) => (a.createdAt ?? 0) - (b.createdAt ?? 0));
  const tables = records.flatMap((record) => (record.origin ? record.table : record.materialization?.table) ?? []);
  const targets = [
    ...tables.filter(({ stored }) => stored).flatMap(({ name, segments }) => segments.map((id) => ['small', id, name])),
    ...(await transaction.objectStore('fetched').getAllKeys()).map((key) => ['fetched', key, 'the cache']),
  ];
  const [store, key, name] = targets[which % targets.length];
  const value = await transaction.objectStore(store).get(key);
  const bytes = new Uint8Array([value].flat()[0]);
  bytes[where % bytes.length] += 1;
  await Promise.all([transaction.objectStore(store).put(value, key), transaction.done]);
  database.close();
  return `a byte of ${name} is damaged`;
}
