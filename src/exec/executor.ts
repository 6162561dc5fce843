import { Runtime } from '../codegen/runtime';
import { LochanError, present } from '../core/errors';
import type { Session } from '../core/session';
import type { Value } from '../core/values';
import type { Expr } from '../plan/expression';
import { overloadOf } from '../plan/properties';
import type { StripeReader } from '../segments/segment';
import { evaluate } from './evaluate';
import { Mailbox } from './mailbox';
import { openOperator } from './open';
import { Output } from './output';
import type { Parcel, Peer, QueryRunner, Report, Task } from './protocol';
import { Query, type Resources } from './query';
import { StripeCache } from './scan/cache';
import { SpareBuffers } from './spare-buffers';
import { Turns } from './turns';

export interface ExecutorOptions {
  /** Which leaf this is. */
  readonly index: number;
  /** In bytes, for cached stripes and running queries together. */
  readonly memoryLimit: number;
  readonly readStripes: StripeReader;
  readonly openOverflow?: Resources['openOverflow'];
}

/** Parcels may still be under way to a query that was cancelled; this many of those are remembered, to drop them. */
const CANCELLED_REMEMBERED = 1024;
/** A leaf that has no query waits this long, and then builds indexes for as long, in turn. */
const IDLE_MS = 4;

/** What a leaf runs. It needs no Worker: the broker folds constants on one of its own, and tests run it in Node. */
export class Executor implements QueryRunner, Peer {
  #resources: Resources;
  readonly #running = new Map<number, { output: Output; controller: AbortController }>();
  readonly #mailboxes = new Map<number, Mailbox>();
  readonly #cancelled = new Set<number>();
  #idleTimer?: ReturnType<typeof setTimeout>;

  constructor({ index, memoryLimit, readStripes, openOverflow }: ExecutorOptions) {
    const runtime = new Runtime(memoryLimit);
    const stripes = new StripeCache(runtime, readStripes);
    this.#resources = {
      index,
      runtime,
      stripes,
      buffers: new SpareBuffers(),
      turns: new Turns(),
      openOverflow,
      peers: [],
    };
  }

  /** `peers` has every leaf at its index. */
  connect(peers: readonly (Peer | undefined)[]): void {
    this.#resources = { ...this.#resources, peers };
  }

  /** Frees what is cached of segments that no longer exist. */
  forget(segments: Iterable<string>): void {
    this.#resources.stripes.forget(segments);
  }

  /** For a segment that was just written, which spares the first query reading it back. */
  offer(...args: Parameters<StripeCache['offer']>): Promise<void> {
    return this.#resources.stripes.offer(...args);
  }

  evaluate(expr: Expr, session: Session): Value {
    return evaluate(this.#resources.runtime, expr, session);
  }

  async start(task: Task): Promise<Report> {
    const controller = new AbortController();
    const query = new Query(task, this.#resources, this.#mailbox(task.query), controller);
    const output = new Output(query, task.plan.columns);
    this.#running.set(task.query, { output, controller });
    void this.#run(task, query, output);
    return this.resume(task.query);
  }

  async resume(query: number): Promise<Report> {
    const report = await present(this.#running.get(query), 'a running query').output.report();
    if (report.done) this.#end(query);
    return report;
  }

  async cancel(query: number): Promise<void> {
    this.#running.get(query)?.controller.abort(new LochanError('cancelled', 'The query was cancelled.'));
    this.#end(query);
    this.#cancelled.add(query);
    const [oldest] = this.#cancelled;
    if (this.#cancelled.size > CANCELLED_REMEMBERED) this.#cancelled.delete(oldest);
  }

  async deliver(parcel: Parcel): Promise<void> {
    if (!this.#cancelled.has(parcel.query)) await this.#mailbox(parcel.query).put(parcel);
  }

  post(parcel: Parcel): void {
    void this.deliver(parcel);
  }

  async #run({ plan, delayMillis }: Task, query: Query, output: Output): Promise<void> {
    const { arena } = query;
    try {
      if (plan.addedFunctions.length)
        await (await import('../functions/plugins/modules')).requireFunctions(plan.addedFunctions);
      if (delayMillis) await new Promise((resolve) => setTimeout(resolve, delayMillis));
      query.signal.throwIfAborted();
      for (const expr of plan.needLibraries) await overloadOf(expr).library?.load();
      await output.take(await openOperator(query, plan.root, []));
      output.finish();
    } catch (error) {
      output.fail(error);
    } finally {
      query.meter.close();
      query.spill.close();
      query.leaf.turns.leave(query);
      arena.release();
    }
  }

  #mailbox(query: number): Mailbox {
    const mailbox = this.#mailboxes.get(query) ?? new Mailbox();
    this.#mailboxes.set(query, mailbox);
    return mailbox;
  }

  #end(query: number): void {
    this.#running.delete(query);
    this.#mailboxes.get(query)?.close();
    this.#mailboxes.delete(query);
    this.#indexWhenIdle();
  }

  #indexWhenIdle(): void {
    const { stripes } = this.#resources;
    clearTimeout(this.#idleTimer);
    if (!stripes.hasIndexesToBuild) return;
    this.#idleTimer = setTimeout(() => {
      if (this.#running.size > 0) return;
      const end = performance.now() + IDLE_MS;
      while (stripes.hasIndexesToBuild && performance.now() < end) stripes.buildNextIndex();
      this.#indexWhenIdle();
    }, IDLE_MS);
  }
}
