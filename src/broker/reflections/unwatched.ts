/** Reflections of tables in Trino. Nothing tells when those change, so such a reflection is true only of its own time. */
import type { Snapshot } from '../../catalog/catalog';
import { isInTrino, type FileDataset } from '../../catalog/dataset';
import { chosenPolicyOf } from '../../catalog/policy';
import type { Materialization, Reflection } from '../../catalog/reflection';
import { LochanError } from '../../core/errors';
import { quotePath } from '../../sql/printer';

type Reader = Pick<Materialization, 'inputs'>;

const tablesInTrino = ({ inputs }: Reader, { datasets }: Snapshot): FileDataset[] =>
  inputs.map(({ id }) => datasets.get(id)).filter(isInTrino);

export const readsTrino = (reader: Reader, snapshot: Snapshot): boolean => tablesInTrino(reader, snapshot).length > 0;

/** How old an answer may be is the user's decision, so no default stands in for it. */
export function requireChosenAge({ automatic }: Reflection, reader: Reader, snapshot: Snapshot): void {
  for (const table of tablesInTrino(reader, snapshot)) {
    if (automatic) throw new LochanError('unsupported', 'A reflection of a table in Trino is made only by hand.');
    const { refresh = 'on change', expiry } = chosenPolicyOf(table, snapshot.policies);
    if (refresh !== 'on change' && expiry !== undefined) continue;
    const source = `ALTER SOURCE ${quotePath(table.path.slice(0, 1))}`;
    throw new LochanError(
      'invalid_query',
      `Trino does not tell when ${quotePath(table.path)} changes, so first choose when its reflections are refreshed and when they expire. ` +
        `For example: ${source} SET REFRESH EVERY 1 HOUR; ${source} SET EXPIRE AFTER 3 HOURS. Either may be NEVER.`,
    );
  }
}
