import type { Heap } from '../codegen/arena';
import type { Emitter } from '../codegen/emitter';
import { hash } from '../codegen/hash';
import type { RowLayout } from '../codegen/layout';
import { present } from '../core/errors';
import type { ColumnId } from '../plan/expression';
import type { Route } from '../plan/physical/operators';
import type { I32 } from '../wasm/expressions';
import type { Pipeline } from './pipeline/pipeline';
import { drain } from './pipeline/run';
import type { Query } from './query';
import { packRuns, unpackRuns, type Packed } from './rows/packing';
import { emitAppend, Rows, rowSink, storeColumns, type Run } from './rows/rows';

const PARCEL_BYTES = 1 << 20;
const PARCELS_IN_FLIGHT = 4;

/** Something to send, which is packed only when its turn comes. */
export type Load = () => Packed | Promise<Packed>;

async function send(query: Query, exchange: number, to: number, loads: readonly Load[]): Promise<void> {
  const peer = present(query.leaf.peers[to], 'a link to every other leaf');
  const inFlight: Promise<void>[] = [];
  for (let i = 0; i < Math.max(1, loads.length); i++) {
    if (i >= PARCELS_IN_FLIGHT) await untilAborted(query.signal, inFlight.shift());
    const last = i + 1 >= loads.length;
    const parcel = { query: query.id, exchange, from: query.leafIndex, rows: await loads[i]?.(), last };
    if (i + PARCELS_IN_FLIGHT >= loads.length) peer.post(parcel);
    // A delivery fails only if its leaf has died, and then the broker ends the query.
    else inFlight.push(peer.deliver(parcel).catch(() => undefined));
  }
}

function untilAborted(signal: AbortSignal, work: Promise<void> | undefined): Promise<void> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason as Error);
    signal.addEventListener('abort', stop);
    void work?.then(() => (signal.removeEventListener('abort', stop), resolve()));
  });
}

/**
 * Sends each other leaf its loads, and hands over what they send here, which is good only during that call. `loadsFor`
 * gives nothing for a leaf that expects nothing from anyone.
 */
export async function trade(
  query: Query,
  loadsFor: (leaf: number) => readonly Load[] | undefined,
  receive: (rows: Packed, from: number) => unknown,
  senders = query.leafCount - 1,
): Promise<void> {
  const exchange = query.nextExchange();
  const outer = query.meter.turnTo({ kind: 'exchange', node: query.meter.node });
  const { index } = query.leaf;
  const work: Promise<void>[] = [];
  const collect = async (): Promise<void> => {
    for await (const parcel of query.mailbox.take(exchange, senders, query.signal)) {
      if (!parcel.rows) continue;
      await receive(parcel.rows, parcel.from);
      query.leaf.buffers.keep(parcel.rows.bytes.buffer);
    }
  };
  for (let leaf = 0; leaf < query.leafCount; leaf++) {
    const loads = loadsFor(leaf);
    if (loads) work.push(leaf === index ? collect() : send(query, exchange, leaf, loads));
  }
  // All of it must have stopped before a failure lets the query's memory go. A peer may wait for what has failed.
  for (const part of work) part.catch((error: unknown) => query.fail(error));
  await Promise.allSettled(work);
  query.signal.throwIfAborted();
  query.meter.turnTo(outer);
}

export function inParcels(runs: readonly Run[], stride: number): Run[][] {
  const parcels: Run[][] = [];
  let room = 0;
  for (const run of runs) {
    if (parcels.length === 0 || run.count * stride > room) {
      parcels.push([]);
      room = PARCEL_BYTES;
    }
    parcels[parcels.length - 1].push(run);
    room -= run.count * stride;
  }
  return parcels;
}

export const loadOf =
  (query: Query, layout: RowLayout, runs: readonly Run[]): (() => Packed) =>
  () =>
    packRuns(query.runtime, layout, runs, (size) => query.leaf.buffers.take(size));

/** How an operator that may spill trades. */
export interface Overflowing {
  /** For the text that comes in. */
  readonly heap: Heap;
  /** What it has in storage for a leaf. */
  readonly loadsFor?: (leaf: number) => readonly Load[];
  /** Stores rows that come in, if there is no room for them. */
  readonly divert?: (rows: Packed) => Promise<unknown> | undefined;
}

/**
 * Sends `outgoing[leaf]` to each leaf, and adds what comes in to `kept`. Runs end up in order of their sequence and
 * then of their sender, so leaves that get the same rows have them in the same order.
 */
export async function tradeRows(
  query: Query,
  outgoing: readonly (Rows | undefined)[],
  kept: Rows,
  { heap, loadsFor, divert, senders: senderCount }: Overflowing & { readonly senders?: number } = { heap: query.heap },
): Promise<void> {
  const { runtime } = query;
  const { layout } = kept;
  const senders = kept.runs.map(() => query.leafIndex);
  const loads = outgoing.map(
    (rows, leaf) =>
      rows && [
        ...(loadsFor?.(leaf) ?? []),
        ...inParcels(rows.runs, layout.stride).map((runs) => loadOf(query, layout, runs)),
      ],
  );
  await trade(
    query,
    (leaf) => loads[leaf],
    (packed, from) => {
      const diverting = divert?.(packed);
      if (diverting) return diverting;
      unpackRuns(runtime, kept, heap, packed);
      for (let i = 0; i < packed.runs.length; i++) senders.push(from);
      return undefined;
    },
    senderCount,
  );
  const ranked = kept.runs.map((run, i) => ({ run, sender: senders[i] }));
  kept.arrange(ranked.sort((a, b) => a.run.sequence - b.run.sequence || a.sender - b.sender).map(({ run }) => run));
}

/** The leaf that owns the keys with this hash. */
export const ownerOf = ({ leafCount }: Query, keyHash: I32): I32 => keyHash.and(0xff).mul(leafCount).shrU(8);

/** Lists of rows, unless said otherwise one for each leaf. */
export class Partitions {
  readonly lists: readonly Rows[];

  constructor(
    private readonly query: Query,
    layout: RowLayout,
    { arena = query.arena, count = query.leafCount } = {},
  ) {
    this.lists = Array.from({ length: count }, () => new Rows(arena, layout));
  }

  emitAppend(emitter: Emitter, leaf: I32): I32 {
    const byState = new Map(this.lists.map((rows) => [rows.state, rows]));
    const states = emitter.data(new Uint8Array(Uint32Array.from(byState.keys()).buffer));
    const state = emitter.f.let(states.element(leaf, 4));
    return emitAppend(emitter, state, this.lists[0].layout.stride, (address) =>
      present(byState.get(address), 'a partition'),
    );
  }

  /** Gives this leaf's rows from all leaves. */
  async trade(overflowing?: Overflowing): Promise<Rows> {
    const kept = this.lists[this.query.leafIndex];
    await tradeRows(this.query, this.lists, kept, overflowing);
    for (const rows of this.lists) if (rows !== kept) rows.release();
    return kept;
  }
}

/** Runs pipelines into stored rows, and moves those to the leaves that the route names. */
export async function collectRows(
  query: Query,
  pipelines: readonly Pipeline[],
  ids: readonly ColumnId[],
  layout: RowLayout,
  route?: Route,
): Promise<Rows> {
  if (route?.kind === 'hash') {
    const partitions = new Partitions(query, layout);
    await drain(query, pipelines, {
      emit({ emitter, scope }) {
        const owner = ownerOf(
          query,
          hash(
            emitter,
            route.keys.map((id) => scope.column(id)),
          ),
        );
        storeColumns(scope, ids, partitions.emitAppend(emitter, owner), layout);
      },
      begin: (sequence) => partitions.lists.forEach((rows) => rows.begin(sequence)),
    });
    return partitions.trade();
  }
  const rows = new Rows(query.arena, layout);
  await drain(query, pipelines, rowSink(rows, ids));
  if (!route) return rows;
  const receivers = route.kind === 'gather' ? 1 : query.leafCount;
  await tradeRows(query, new Array<Rows>(receivers).fill(rows), rows);
  if (query.leafIndex >= receivers) rows.clear();
  return rows;
}
