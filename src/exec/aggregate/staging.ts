import type { Heap } from '../../codegen/arena';
import { hash } from '../../codegen/hash';
import { rowLayout } from '../../codegen/layout';
import { storeField } from '../../codegen/slots';
import type { ColumnId } from '../../plan/expression';
import type { Kept } from '../../plan/physical/operators';
import type { I32 } from '../../wasm/expressions';
import type { Pipeline, Sink, Stage } from '../pipeline/pipeline';
import { Runner } from '../pipeline/run';
import type { Scope } from '../pipeline/scope';
import type { Query } from '../query';
import { Rows } from '../rows/rows';
import { bindFields, idsOf, rowSource, type Relation } from '../rows/source';
import { BLOCK_ROWS, HASH, type Groups } from './groups';

/** Reads rows that start with the hash of their keys, and fetches each block's groups into the cache beforehand. */
export function readHashed(
  query: Query,
  relation: Relation,
  ids: readonly ColumnId[],
  groups: Groups,
  visit: (scope: Scope, row: I32) => void,
): Pipeline {
  const source = rowSource(query, relation, ids, visit);
  const loop: typeof source.loop = (scope, from, to, body) => {
    const { emitter } = scope;
    emitter.f.for(from, to, BLOCK_ROWS, (start) => {
      const end = emitter.f.let(to.sub(start).gtU(BLOCK_ROWS).select(start.add(BLOCK_ROWS), to));
      groups.emitFetch(
        emitter,
        source.emitAddress(emitter, start),
        source.emitAddress(emitter, end),
        relation.layout.stride,
      );
      source.loop(scope, start, end, body);
    });
  };
  return { source: { ...source, loop }, steps: [] };
}

/**
 * A detour for when the groups have outgrown the processor's caches. Row by row, each miss would be waited for alone;
 * a batch that is written down with its hashes first can have many under way at once.
 */
export class Staging {
  readonly #rows: Rows;
  readonly #runner: Runner;

  constructor(
    query: Query,
    private readonly columns: readonly Kept[],
    private readonly keys: readonly ColumnId[],
    groups: Groups,
    heap: Heap,
    emitUpdate: (stage: Stage, keyHash: I32) => void,
  ) {
    this.#rows = new Rows(query.arena, rowLayout(columns, HASH + 4));
    let keyHash: I32;
    const pipeline = readHashed(query, this.#rows, [], groups, (scope, row) => {
      keyHash = row.loadI32(HASH);
      // Text is not copied here, so it lasts only as long as its batch.
      bindFields(scope, idsOf(columns), row, { layout: this.#rows.layout, isFleeting: true });
    });
    this.#runner = new Runner(query, pipeline, { emit: (stage) => emitUpdate(stage, keyHash), heap });
  }

  readonly emit: Sink['emit'] = ({ emitter, scope }) => {
    const row = this.#rows.emitAppend(emitter);
    emitter.f.store(
      row,
      hash(
        emitter,
        this.keys.map((id) => scope.column(id)),
      ),
      HASH,
    );
    this.columns.forEach(({ id }, index) =>
      storeField(emitter.f, row, this.#rows.layout.fields[index], scope.column(id)),
    );
  };

  async flush(): Promise<void> {
    await this.#runner.run();
    this.#rows.clear();
  }
}
