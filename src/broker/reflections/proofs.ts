import type { JoinProof } from '../../catalog/reflection';
import type { Plan } from '../../plan/logical';
import { sourcesOf } from '../../reflections/block';
import { testJoins } from '../../reflections/join-tests';
import type { StatementContext } from '../context';
import { collectValues } from '../rows';
import type { Definition } from './definition';

/** Finds out which of a reflection's joins neither add nor lose rows, in the versions that it is being built from. */
export async function proveJoins({ forms }: Definition, statement: StatementContext): Promise<JoinProof[]> {
  const { block } = forms.groups ?? forms.rows;
  if (sourcesOf(block).length < 2) return [];
  async function hasRows(input: Plan): Promise<boolean> {
    const first = await statement.normalize({ kind: 'limit', input, count: 1, offset: 0 });
    return (await collectValues(statement.runNormalized(first))).length > 0;
  }
  return testJoins(block, hasRows, statement.planContext);
}
