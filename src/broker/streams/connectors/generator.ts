import type { Stream } from '../../../catalog/stream';
import { toRows } from '../../../core/rows';
import { sleep } from '../../../sources/http/request';
import { parseQuery } from '../../../sql/parser';
import type { StatementContext } from '../../context';
import type { Inlet } from './inlet';

const DEFAULT_RATE = 50;
const TICK_MILLIS = 200;
/** After a longer pause, such as a computer's sleep, the events that were missed are not made up for. */
const LONGEST_TICK_MILLIS = 5000;
/** Events are made this many at a time, and stamped with their time as they go out. */
const BLOCK_EVENTS = 4096;

async function blockOf(seed: number, block: number, context: StatementContext): Promise<object[]> {
  const sql = `FROM edit_events(${BLOCK_EVENTS}, seed := stable_hash(${seed}, ${block}), since := now() - INTERVAL 1 SECOND)`;
  const { fields, batches } = await context.query(parseQuery(sql));
  const events: object[] = [];
  for await (const batch of batches) events.push(...toRows(fields, [batch]));
  return events;
}

/** Its offset is the number of events so far. */
export async function generate({ options: { rate = DEFAULT_RATE, seed = 1 } }: Stream, inlet: Inlet): Promise<void> {
  inlet.connected();
  let count = Number(inlet.offset() ?? 0);
  let block: object[] | undefined;
  for (let due = 0, last = Date.now() - TICK_MILLIS; ; await sleep(TICK_MILLIS, inlet.signal)) {
    const now = Date.now();
    const span = Math.max(0, Math.min(now - last, LONGEST_TICK_MILLIS));
    const events: object[] = [];
    const total = Math.floor((due += (span * rate) / 1000));
    for (; events.length < total; count++) {
      if (!block || count % BLOCK_EVENTS === 0)
        block = await inlet.work((context) => blockOf(seed, Math.floor(count / BLOCK_EVENTS), context), 'UTC');
      events.push({ ...block[count % BLOCK_EVENTS], __time: new Date(now - span * (1 - (events.length + 1) / total)) });
    }
    [due, last] = [due - total, now];
    if (total) await inlet.receiveEvents(events, String(count));
  }
}
