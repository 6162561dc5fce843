<!-- @component The joins of a reflection as its last build proved them, and whether it answers a query. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import X from '@lucide/svelte/icons/x';
  import { LochanError } from '../../../../client';
  import Outcomes from '../../../reflections/Outcomes.svelte';
  import Drawn from '../Drawn.svelte';
  import { Drawing, type FigureProps } from '../figure.svelte';
  import { trialOf } from './trial';

  /** An element of `join_analysis`. */
  interface Proof {
    readonly tables: readonly string[];
    readonly fault?: 'repeats' | 'unmatched';
  }

  const { workspace, options, sql }: FigureProps = $props();
  const ANALYSIS = `SELECT reflection_id AS id, dataset_name AS dataset, max(join_analysis) AS proofs
    FROM sys.reflections LEFT JOIN sys.materializations USING (reflection_id)
    WHERE lower(reflection_name) = lower(?) GROUP BY ALL`;
  const FINDINGS = { proven: 'Proven', repeats: 'A key repeats', unmatched: 'Some rows have no match' };

  /** A left join is tested on its own table alone. */
  const isLeft = ({ tables }: Proof): boolean => tables.length === 1;

  const drawing = new Drawing(
    () => workspace,
    async (db, signal) => {
      const [{ reflections }, [found]] = await Promise.all([
        trialOf(db, sql, signal),
        db.rows<{ id: string; dataset: string; proofs: string | null }>(ANALYSIS, {
          params: [options.reflection],
          signal,
        }),
      ]);
      if (!found) throw new LochanError('not_found', `There is no reflection ${options.reflection}.`);
      const proofs: Proof[] = JSON.parse(found.proofs ?? '[]');
      // After a fault the build tries the star around another table, which would only confuse the picture.
      const root = proofs.find((proof) => !isLeft(proof))?.tables[0];
      const joins = proofs.filter((proof) => isLeft(proof) || proof.tables[0] === root);
      return { fact: root ?? found.dataset, joins, outcomes: reflections.filter(({ id }) => id === found.id) };
    },
  );
</script>

<Drawn {drawing}>
  {#snippet children({ fact, joins, outcomes })}
    {#if joins.length > 0}
      <div class="star">
        <p class="table fact">{fact}</p>
        <ul aria-label="Joins">
          {#each joins as { tables, fault }, index (index)}
            <li class={{ fault }}>
              <span class={['badge', fault ? 'bad' : 'good']}>
                {#if fault}<X size={12} />{:else}<Check size={12} />{/if}{FINDINGS[fault ?? 'proven']}
              </span>
              <p class="table">{tables.at(-1)}</p>
              <p class="detail">{fault ? 'Queries must join it' : 'Queries may leave it out'}</p>
            </li>
          {/each}
        </ul>
      </div>
    {:else}
      <p class="detail">No join of {options.reflection} has been tested.</p>
    {/if}
    {#if outcomes.length > 0}<Outcomes {outcomes} ageless />{:else}<p class="detail">
        It reads no table of this query.
      </p>{/if}
  {/snippet}
</Drawn>

<style>
  .star,
  li {
    display: flex;
    flex-direction: column;
    align-items: center;
  }
  .table {
    padding: 8px 22px;
    border: 1px solid var(--edge);
    border-radius: 8px;
    font-weight: 600;
    overflow-wrap: anywhere;
  }
  .fact {
    border-color: var(--text);
  }
  ul {
    display: flex;
    width: 100%;
    padding-top: 14px;
    background: linear-gradient(var(--edge) 0 0) top / 2px 14px no-repeat;
  }
  /* The branch down to a table, and its share of the line across. */
  li {
    --tone: var(--accent);
    --across: center top / 100% 2px;
    flex: 1;
    min-width: 0;
    padding-top: 16px;
    background:
      linear-gradient(var(--tone) 0 0) top / 2px 16px no-repeat,
      linear-gradient(var(--edge) 0 0) var(--across) no-repeat;
    text-align: center;

    &:first-child {
      --across: right top / 50% 2px;
    }
    &:last-child {
      --across: left top / 50% 2px;
    }
    &:only-child {
      --across: top / 0 0;
    }
  }
  .fault {
    --tone: var(--danger);
  }
  li > .table {
    margin: 16px 0 4px;
    position: relative;
    border-color: var(--tone);

    &::before {
      position: absolute;
      inset: -17px calc(50% - 1px) 100%;
      background: var(--tone);
      content: '';
    }
  }
  .badge {
    display: flex;
    align-items: center;
    gap: 3px;
    white-space: normal;
  }
</style>
