<script lang="ts">
  import { quoteString } from '../../sql/names';
  import { Activity } from '../activity.svelte';
  import type { Dataset } from '../catalog/items';
  import Progress from '../controls/Progress.svelte';
  import Section from '../controls/Section.svelte';
  import { link } from '../router.svelte';
  import { Reading } from '../watched.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import { policyFields, type PolicyRow } from './policy-fields';

  const { dataset }: { dataset: Dataset } = $props();
  const workbench = getWorkbench();
  const activity = new Activity();

  const policy = new Reading<PolicyRow>(
    () => `FROM sys.refresh_policies WHERE dataset_id = ${quoteString(dataset.dataset_id)}`,
  );
  const fields = $derived(policy.rows.flatMap((row) => policyFields(row, dataset.columns)));
  const tables = $derived(
    dataset.upstream.flatMap(({ path }) => workbench.catalog.at(path) ?? []).filter(({ kind }) => kind !== 'view'),
  );

  /** By each field's label. */
  let chosen = $state<Partial<Record<string, string>>>({});
  const changes = $derived(
    fields.flatMap(({ label, current }) => (chosen[label] && chosen[label] !== current ? `SET ${chosen[label]}` : [])),
  );

  const alter = (actions: readonly string[]): unknown =>
    workbench.change(activity, actions.map((action) => `ALTER DATASET ${dataset.path} ${action}`).join('; '));
</script>

<Section
  title="Refresh policy"
  note="A reflection that is out of date is never used: queries read the data itself until it has been refreshed."
>
  {#if dataset.kind === 'view'}
    <p class="tables">
      A view's reflections follow the policies of the tables that it reads.
      {#each tables as { path, name } (path)}<a href={link(['reflections', path])}>{name}</a>{/each}
    </p>
  {/if}
  <div>
    {#each fields as { label, current, choices } (label)}
      <label>
        <span class="detail">{label}</span>
        <select aria-label={label} bind:value={() => chosen[label] ?? current, (sql) => (chosen[label] = sql)}>
          {#each choices as [value, words] (value)}<option {value}>{words}</option>{/each}
        </select>
      </label>
    {/each}
    {#if changes.length > 0}<button class="primary" onclick={() => alter(changes)}>Save policy</button>{/if}
    {#if activity.running}
      <Progress {activity} label="Working" />
    {:else if dataset.reflections.length > 0}
      <button onclick={() => alter(['REFRESH REFLECTIONS'])}>Refresh now</button>
    {/if}
  </div>
  {#if chosen.Method?.includes('INCREMENTAL')}
    <p class="detail">Choose this only if each new version of the dataset has the old rows unchanged.</p>
  {/if}
  {#if policy.error || activity.failure}
    <p class="failure box" role="alert">{policy.error ?? activity.failure}</p>
  {/if}
</Section>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    align-items: end;
    gap: 8px 12px;
  }
  label {
    display: grid;
    gap: 2px;
    max-width: 100%;
  }
  select {
    max-width: 260px;
  }
  .tables a {
    margin-right: 8px;
  }
</style>
