<!-- @component What the planner makes of each reflection for a query, and how many rows that saves. -->
<script lang="ts">
  import type { Reflection } from '../../../catalog/items';
  import { formatCount } from '../../../figures';
  import Flame from '../../../reflections/Flame.svelte';
  import { OUTCOME_NAMES } from '../../../reflections/wording';
  import Bar from '../Bar.svelte';
  import Drawn from '../Drawn.svelte';
  import { Drawing, type FigureProps } from '../figure.svelte';
  import { trialOf } from './trial';

  const { workspace, sql }: FigureProps = $props();

  const drawing = new Drawing(
    () => workspace,
    (db, signal) =>
      Promise.all([
        trialOf(db, sql, signal),
        trialOf(db, sql, signal, false),
        db.rows<Reflection>('FROM sys.reflections ORDER BY record_count DESC, reflection_name', { signal }),
      ]),
  );
</script>

<Drawn {drawing}>
  {#snippet children([{ reflections: outcomes, rowsScanned }, { rowsScanned: scale }, reflections])}
    <ul>
      {#each reflections as reflection (reflection.reflection_id)}
        {const found = $derived(outcomes.find(({ id }) => id === reflection.reflection_id))}
        {const {
          reflection_name: name,
          record_count: rows,
          dimensions,
          measures,
          display_columns,
        } = $derived(reflection)}
        {#if found}
          <li class={found.outcome} aria-label={name}>
            <p class="name">
              <strong>{name}</strong>
              {#if found.outcome === 'used'}<Flame starflake={found.starflake} />{/if}
              <span class="detail">{formatCount(rows ?? 0, 'row')}</span>
            </p>
            <dl class="detail">
              {#each Object.entries({ By: dimensions, Keeps: measures ?? display_columns }) as [term, fields] (term)}
                {#if fields}<dt>{term}</dt>
                  <dd>{fields.replaceAll('"', '')}</dd>{/if}
              {/each}
            </dl>
            <p class="why"><strong>{OUTCOME_NAMES[found.outcome]}.</strong> {found.reason}</p>
          </li>
        {/if}
      {/each}
    </ul>
    {#if outcomes.length === 0}<p class="detail">No reflection reads a table of this query.</p>{/if}
    <div class="bars">
      <Bar
        label="Without reflections"
        parts={[{ size: scale, color: 'var(--edge)' }]}
        {scale}
        text={formatCount(scale, 'row')}
      />
      <Bar label="With them" parts={[{ size: rowsScanned }]} {scale} text={formatCount(rowsScanned, 'row')} />
    </div>
  {/snippet}
</Drawn>

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(280px, 100%), 1fr));
    gap: 10px;
  }
  li {
    display: grid;
    grid-row: span 3;
    grid-template-rows: subgrid;
    gap: 6px;
    padding: 10px 12px;
    border: 1px solid var(--edge);
    border-radius: 8px;
    overflow-wrap: anywhere;
  }
  .did_not_cover,
  .unavailable {
    border-style: dashed;
  }
  .used {
    border-color: var(--accent);
    background: var(--accent-wash);
  }
  .name {
    display: flex;
    align-items: center;
    gap: 4px;

    & > .detail {
      margin-left: auto;
    }
  }
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    align-content: start;
    gap: 0 8px;
  }
  dd {
    color: var(--text);
  }
  .why {
    min-height: calc(2lh + 7px);
    padding-top: 6px;
    border-top: 1px solid var(--line);
    font-size: 12px;
  }
  .used .why strong {
    color: var(--accent);
  }
  .bars {
    display: grid;
    gap: 6px;
  }
</style>
