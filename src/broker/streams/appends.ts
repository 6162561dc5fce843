/** `db.append`. Batches that arrive while a commit is under way share the next one. */
import type { StoredTable } from '../../catalog/dataset';
import { pathKey } from '../../catalog/path';
import { LochanError } from '../../core/errors';
import { unpackEvents, type PackedEvents } from '../../core/event-packing';
import { countEvents, type Events } from '../../core/events';
import { checkRules, TEXT, type Rule } from '../../sources/check-options';
import type { StatementContext } from '../context';
import type { Appended, AppendOptions } from '../protocol';
import { inTurn, requireTable } from '../writes/target';
import type { HandOff } from './hand-off';
import type { Work } from './work';
import { writeEvents, type Amend } from './write';

interface Waiting extends AppendOptions {
  readonly parts: readonly Events[];
  readonly resolve: (appended: Appended) => void;
  readonly reject: (error: unknown) => void;
}

/** No further batch joins a commit of this many events. */
const GROUP_EVENTS = 100_000;

const OFFSET: Rule = [
  'a whole number or a bigint',
  (value) => (typeof value === 'bigint' ? BigInt.asIntN(128, value) === value : Number.isSafeInteger(value)),
];

async function store(
  path: readonly string[],
  group: readonly Waiting[],
  context: StatementContext,
): Promise<Appended[]> {
  const table = context.snapshot.find(path) && requireTable(context.snapshot, { path });
  const offsets = new Map(table?.offsets);
  const fresh = new Set(
    group.filter(({ producer = '', offset }) => {
      if (offset === undefined) return true;
      const last = offsets.get(producer);
      return (last === undefined || offset > BigInt(last)) && offsets.set(producer, String(offset));
    }),
  );
  const parts = [...fresh].flatMap((batch) => batch.parts);
  const hasOffsets = [...fresh].some(({ offset }) => offset !== undefined);
  const amend: Amend = (stored, draft) => {
    if (!hasOffsets) return stored;
    const now = (draft.snapshot.datasets.get(stored.id) as StoredTable | undefined)?.offsets;
    if (JSON.stringify(now) === JSON.stringify(table?.offsets)) return { ...stored, offsets: [...offsets] };
    throw new LochanError('conflict', 'Other tabs are appending to this table without a pause. Try again.');
  };
  const count = countEvents(parts);
  if (count || (table ? hasOffsets : parts.some(({ fields }) => fields.length))) {
    const { misfits, code } = await writeEvents(path, parts, context, { amend, most: 1 });
    if (misfits.size) {
      const first = [...misfits.keys()].reduce((a, b) => Math.min(a, b));
      const reason = misfits.get(first)?.replace(/[^?]$/, '$&.');
      const others = misfits.size > 1 ? ` ${misfits.size - 1} more of them cannot be stored either.` : '';
      throw new LochanError(
        code,
        `Event ${first + 1} of ${count} is rejected: ${reason}${others} Nothing was appended.`,
      );
    }
  }
  return group.map((batch) => {
    const events = countEvents(batch.parts);
    return fresh.has(batch) ? { appended: events, skipped: 0 } : { appended: 0, skipped: events };
  });
}

export class Appends {
  readonly #queues = new Map<string, { readonly waiting: Waiting[]; readonly ended: Promise<void> }>();

  constructor(
    private readonly work: Work,
    private readonly handOff: HandOff,
  ) {}

  append(path: readonly string[], parts: readonly PackedEvents[], options: AppendOptions): Promise<Appended> {
    if (path.length === 0 || path.includes(''))
      throw new LochanError('invalid_argument', "A table's name cannot be empty.");
    checkRules(options, { producer: TEXT, offset: OFFSET });
    return new Promise((resolve, reject) => {
      const batch = { ...options, parts: parts.map(unpackEvents), resolve, reject };
      if (this.#queues.get(pathKey(path))?.waiting.push(batch)) return;
      const waiting = [batch];
      this.#queues.set(pathKey(path), { waiting, ended: this.#drain(path, waiting) });
    });
  }

  async settled(): Promise<void> {
    await Promise.all(Array.from(this.#queues.values(), ({ ended }) => ended));
  }

  async #drain(path: readonly string[], waiting: Waiting[]): Promise<void> {
    while (waiting.length) {
      let taken = 0;
      for (let events = 0; taken < waiting.length && events < GROUP_EVENTS;)
        events += countEvents(waiting[taken++].parts);
      await this.#commit(path, waiting.splice(0, taken));
    }
    this.#queues.delete(pathKey(path));
  }

  /** A batch fails by itself, so a group that fails is tried in halves. */
  async #commit(path: readonly string[], group: readonly Waiting[]): Promise<void> {
    try {
      const results = await this.work((context) => inTurn({ path }, context, () => store(path, group, context)));
      await this.handOff.follow(path);
      group.forEach(({ resolve }, i) => resolve(results[i]));
    } catch (error) {
      if (group.length === 1) return group[0].reject(error);
      await this.#commit(path, group.slice(0, group.length >> 1));
      await this.#commit(path, group.slice(group.length >> 1));
    }
  }
}
