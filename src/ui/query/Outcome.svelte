<script lang="ts">
  import Grid from '../grid/Grid.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import Acceleration from './Acceleration.svelte';

  const { query } = getWorkbench();
  const { error, running } = $derived(query.activity);
</script>

{#if error?.code === 'cancelled'}
  <p class="hint" role="status">Cancelled.</p>
{:else if error}
  <p class="failure" role="alert">{error.message}</p>
{:else if query.result}
  {const { profile, pages } = $derived(query.result)}
  <div class={{ stale: running }} aria-busy={running}>
    {#if profile.checkedAt !== undefined}
      <p class="warning" role="note">
        A file's host cannot be reached. This answer is from the file as it was on
        {new Date(profile.checkedAt).toLocaleString()}.
      </p>
    {/if}
    {#if query.exporting.error && query.exporting.error.code !== 'cancelled'}
      <p class="failure" role="alert">{query.exporting.error.message}</p>
    {/if}
    <Acceleration outcomes={profile.reflections} />
    {#if profile.fields.length > 0}
      {#key pages}<Grid {pages} />{/key}
    {:else}
      <p class="hint">Done. This statement returns no rows.</p>
    {/if}
  </div>
{:else if !running}
  <p class="hint">Press Run to see the rows here.</p>
{/if}

<style>
  div {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  .stale {
    opacity: 0.4;
    transition: opacity 0.1s 0.15s;
  }
  .hint {
    margin: auto;
    padding: 16px;
    color: var(--muted);
    text-align: center;
  }
  .failure {
    margin: 12px;
    overflow: auto;
    padding: 10px 12px;
    border-radius: var(--radius);
    background: var(--danger-wash);
  }
  .warning {
    padding: 6px 12px;
    background: var(--warning-wash);
    color: var(--warning);
  }
</style>
