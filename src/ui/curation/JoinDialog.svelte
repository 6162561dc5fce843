<script lang="ts">
  import { untrack } from 'svelte';
  import { typeName } from '../../core/types';
  import { Activity } from '../activity.svelte';
  import Progress from '../controls/Progress.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import type { Curation, Plan } from './curation.svelte';
  import { join, type Joining } from './edits';
  import { namesIn } from './expressions';
  import { familyOf, suggestKeys, type KeyPair, type Suggestion } from './join-keys';
  import Lines from './Lines.svelte';
  import StepDialog from './StepDialog.svelte';

  const { curation, onclose }: { curation: Curation; onclose: () => void } = $props();
  const { whole, query } = untrack(() => curation);
  const { fields } = whole;
  const datasets = getWorkbench().catalog.listed.filter(({ error }) => !error);

  const TYPES: Record<Joining['type'], string> = {
    LEFT: 'All of these rows (left join)',
    INNER: 'Only rows that match (inner join)',
    RIGHT: "All of the dataset's rows (right join)",
    FULL: 'All rows of both (full join)',
  };

  // A remote file is not read until the user asks.
  let dataset = $state.raw(
    datasets.find(({ kind, short_name }) => kind === 'table' && !namesIn(query).includes(short_name.toLowerCase())),
  );
  let type = $state<Joining['type']>('LEFT');
  let keys = $state<KeyPair[]>([]);
  let suggestions = $state.raw<readonly Suggestion[]>([]);
  const suggesting = new Activity();

  $effect(() => {
    const chosen = dataset;
    [keys, suggestions] = [[], []];
    if (!chosen) return;
    untrack(() =>
      suggesting.run(async ({ signal }) => {
        const found = await suggestKeys(fields, chosen, (sql) => whole.rows(sql, signal));
        signal.throwIfAborted();
        suggestions = found;
        if (keys.length === 0) keys = found.slice(0, 1).map((pair) => ({ ...pair }));
      }),
    );
    return () => suggesting.cancel();
  });

  function plan(): Plan | string {
    if (!dataset) return datasets.length > 0 ? 'Choose a dataset to join.' : 'Add a dataset to join.';
    if (keys.length === 0)
      return suggesting.running ? 'Looking for keys…' : 'Add a key: a pair of columns whose values must be equal.';
    const { path, name, columns } = dataset;
    const isUnlike = ({ left, right }: KeyPair): boolean =>
      familyOf(typeName(fields[left].type)) !== familyOf(columns.find((column) => column.name === right)?.type ?? '');
    const joining = {
      type,
      path,
      columns: columns.map((column) => column.name),
      keys: keys.map((key) => ({ ...key, asText: isUnlike(key) })),
    };
    return { label: `Join ${name}`, edit: join(joining), column: fields.length };
  }
</script>

<StepDialog title="Join" {curation} {plan} {onclose}>
  <label class="field">
    Dataset
    <select
      bind:value={
        () => dataset?.path ?? '', (path) => ((keys = []), (dataset = datasets.find((other) => other.path === path)))
      }
    >
      <option value="" disabled>Choose…</option>
      {#each datasets as { path, name } (path)}<option value={path}>{name}</option>{/each}
    </select>
  </label>
  <label class="field">
    Keep
    <select bind:value={type}>
      {#each Object.entries(TYPES) as [value, label] (value)}<option {value}>{label}</option>{/each}
    </select>
  </label>
  {#if dataset}
    {const { columns, short_name } = $derived(dataset)}
    <div class="field" role="group" aria-label="Suggested keys">
      <span>Suggested</span>
      <div class="line">
        {#each suggestions as { left, right, found } (`${left} ${right}`)}
          <button
            type="button"
            aria-pressed={keys.some((key) => key.left === left && key.right === right)}
            onclick={() => (keys = [{ left, right }])}
          >
            <span class="clipped">{fields[left].name} = {right}</span>
            <span class="detail">{found > 0 ? `${Math.max(1, Math.floor(found * 100))}% found` : 'by name'}</span>
          </button>
        {:else}
          {#if suggesting.running}
            <Progress activity={suggesting} label="Comparing values" />
          {:else}
            <span class="detail">{suggesting.error?.message ?? 'No columns look alike.'}</span>
          {/if}
        {/each}
      </div>
    </div>
    <Lines label="Keys" noun="key" bind:lines={keys} fresh={() => ({ left: 0, right: columns[0].name })}>
      {#snippet children(index)}
        <select
          aria-label="Key {index + 1} of the result"
          bind:value={() => keys[index].left, (left) => (keys[index] = { ...keys[index], left })}
        >
          {#each fields as { name }, value (value)}<option {value}>{name}</option>{/each}
        </select>
        =
        <select
          aria-label="Key {index + 1} of {short_name}"
          bind:value={() => keys[index].right, (right) => (keys[index] = { ...keys[index], right })}
        >
          {#each columns as { name } (name)}<option value={name}>{name}</option>{/each}
        </select>
      {/snippet}
    </Lines>
  {/if}
</StepDialog>

<style>
  button {
    max-width: 100%;
  }
  [aria-pressed='true'] {
    border-color: var(--accent);
    background: var(--accent-wash);
  }
</style>
