import type { ColumnId } from '../../plan/expression';
import type { Label } from '../../wasm/function';
import { combinationCount, combinedCode, memoEntry } from './memo';
import type { Origin, Scope } from './scope';

const TABLE_BITS = 17;
/** 2^32 divided by the golden ratio. */
const GOLDEN = 0x9e37_79b9;

/**
 * For a sink to which repeated rows mean nothing: drops most rows that have the codes of an earlier one, which costs
 * far less than looking up their values. Each combination has one place in a table, which the latest takes.
 */
export function dropRepeats(scope: Scope, ids: readonly ColumnId[], next: Label): void {
  const { emitter } = scope;
  const origins = scope.originsOf(ids);
  if (!origins?.length || !emitter.program.assume(() => combinationCount(origins) < 2 ** 31)) return;
  const code = emitter.f.let(combinedCode(emitter, origins));
  const isDirect = emitter.program.assume(() => combinationCount(origins) <= 2 ** TABLE_BITS);
  const place: Origin = {
    code: () => (isDirect ? code : code.mul(GOLDEN).shrU(32 - TABLE_BITS)),
    count: () => Math.min(combinationCount(origins), 2 ** TABLE_BITS),
    perMorsel: origins.some(({ perMorsel }) => perMorsel),
  };
  const entry = memoEntry(scope, [place], 4);
  emitter.f.jumpIf(entry.loadI32().eq(code.add(1)), next);
  emitter.f.store(entry, code.add(1));
}
