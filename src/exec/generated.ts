import { fieldWriter } from '../codegen/fields';
import { rowLayout } from '../codegen/layout';
import { integer } from '../codegen/value';
import type { OperatorOf } from '../plan/physical/operators';
import type { Pipeline } from './pipeline/pipeline';
import type { Query } from './query';
import { Rows } from './rows/rows';
import { idsOf, readRows } from './rows/source';

const RANGE_MORSEL = 1 << 17;

export function openValues(query: Query, { columns, rows: values }: OperatorOf<'values'>): Pipeline[] {
  const rows = new Rows(query.arena, rowLayout(columns));
  if (query.leafIndex === 0) {
    const address = rows.addRun(values.length, 0);
    rows.layout.fields.forEach((field, column) => {
      const write = fieldWriter(query.runtime.memory, field, query.heap);
      values.forEach((row, index) => write(address + index * rows.layout.stride, row[column]));
    });
  }
  return readRows(query, rows, idsOf(columns));
}

export function openRange(query: Query, { column, start, step, count, spread }: OperatorOf<'range'>): Pipeline[] {
  const sequence = query.nextSequence();
  const leafCount = spread ? query.leafCount : 1;
  let first = 0;
  const source: Pipeline['source'] = {
    sequence,
    *morsels() {
      if (query.leafIndex >= leafCount) return;
      for (first = query.leafIndex * RANGE_MORSEL; first < count; first += leafCount * RANGE_MORSEL) {
        const rowCount = Math.min(RANGE_MORSEL, count - first);
        query.progress.rowsScanned += rowCount;
        yield { sequence: sequence + first / count, rowCount };
      }
    },
    loop(scope, from, to, body) {
      const { emitter } = scope;
      const base = emitter.longParameter(() => start + BigInt(first) * step);
      emitter.f.for(from, to, 1, (row, next) => {
        scope.bind(column.id, {
          load: () => integer(column.type, base.add(row.toI64U().mul(emitter.longParameter(step))), column.range),
        });
        body(row, next);
      });
    },
  };
  return [{ source, steps: [] }];
}
