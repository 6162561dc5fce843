<!-- @component Each group's distinct count, and those of the ticked groups both added and merged. -->
<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import { quoteName } from '../../../../sql/names';
  import { colorOf } from '../../../charts/colors';
  import Bar from '../Bar.svelte';
  import Drawn from '../Drawn.svelte';
  import { Drawing, type FigureProps } from '../figure.svelte';

  const { workspace, options }: FigureProps = $props();
  const MOST_GROUPS = 12;
  const unticked = new SvelteSet<string>();

  interface Counts {
    readonly groups: readonly { readonly name: string; readonly size: number }[] | null;
    readonly merged: number;
    readonly exact: number;
  }

  const drawing = new Drawing(
    () => workspace,
    async (db, signal) => {
      const [table, column, by] = [options.table, options.column, options.by].map(quoteName);
      const sql = `WITH seen AS (SELECT ${by} AS key, coalesce(${by}::VARCHAR, 'NULL') AS name, ${column} AS value FROM ${table}),
        parts AS (
          SELECT name, min(key) AS key, hll_sketch(value) AS sketch, NOT list_contains(?::VARCHAR[], name) AS ticked
          FROM seen GROUP BY name ORDER BY key LIMIT ${MOST_GROUPS})
        SELECT list({name: name, size: hll_estimate(sketch)} ORDER BY key) AS groups,
          hll_estimate(hll_merge(sketch) FILTER (ticked)) AS merged,
          (SELECT count(DISTINCT value) FROM seen JOIN parts USING (name) WHERE ticked) AS exact
        FROM parts`;
      const { groups, ...totals } = (await db.rows<Counts>(sql, { params: [[...unticked]], signal }))[0];
      return { ...totals, groups: (groups ?? []).map((group, index) => ({ ...group, color: colorOf(index) })) };
    },
  );

  const sumOf = (parts: readonly { size: number }[]): number => parts.reduce((sum, { size }) => sum + size, 0);
  const spelled = (count: number): string => count.toLocaleString('en');
</script>

<Drawn {drawing}>
  {#snippet children({ groups, merged, exact })}
    {const ticked = $derived(groups.filter(({ name }) => !unticked.has(name)))}
    {const [scale, sum] = $derived([sumOf(groups), sumOf(ticked)])}
    <div class="controls" role="group" aria-label="Groups">
      {#each groups as { name, size, color } (name)}
        <label style:--tone={color}>
          <input
            type="checkbox"
            checked={!unticked.has(name)}
            onchange={() => unticked.delete(name) || unticked.add(name)}
          />
          {options.by}
          {name}:
          <strong>{spelled(size)}</strong>
        </label>
      {/each}
    </div>
    <div class="bars">
      <Bar label="Counts added" parts={ticked} {scale} text={spelled(sum)} />
      <Bar label="Sketches merged" parts={[{ size: merged }]} {scale} text={spelled(merged)} />
      <Bar label="Counted exactly" parts={[{ size: exact, color: 'var(--edge)' }]} {scale} text={spelled(exact)} />
    </div>
    <p class="detail" role="status">
      {sum > exact ? `Adding gives ${spelled(sum - exact)} too many.` : 'Adding counts nothing twice here.'}
      {#if groups.length === MOST_GROUPS}Only the first {MOST_GROUPS} groups are drawn.{/if}
    </p>
  {/snippet}
</Drawn>

<style>
  label {
    padding: 4px 10px 4px 8px;
    border-radius: var(--radius);
    background: color-mix(in srgb, var(--tone) 14%, transparent);
    box-shadow: inset 0 -2px var(--tone);
  }
  .bars {
    display: grid;
    gap: 10px;
  }
</style>
