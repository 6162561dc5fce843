<script lang="ts">
  import Progress from '../controls/Progress.svelte';
  import FormatSettings from './FormatSettings.svelte';
  import { withLabels } from './labels';
  import type { LivePreview, Settings } from './preview.svelte';
  import PreviewTable from './PreviewTable.svelte';

  let { options = $bindable(), live }: { options: Settings; live: LivePreview } = $props();
  const { error, running } = $derived(live.activity);
</script>

<FormatSettings bind:options preview={live.value} />
{#if error && !live.stale}<p class="failure box" role="alert">{withLabels(error.message)}</p>{/if}
{#if live.value}
  <div class={{ stale: live.stale || error }} aria-busy={live.stale}>
    <PreviewTable preview={live.value} bind:types={options.types} />
    {#each live.value.notes as note, index (index)}<p class="note">{withLabels(note)}</p>{/each}
    {#if live.value.sampled}<p class="detail">
        This is the start of the file. Its later rows may yet change a type.
      </p>{/if}
  </div>
{/if}
{#if running}<Progress activity={live.activity} label="Reading" />{/if}

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
  }
  .stale {
    opacity: 0.5;
    transition: opacity 0.1s 0.3s;
  }
  .note {
    padding: 4px 10px;
    border-radius: var(--radius);
    background: var(--accent-wash);
    font-size: 12px;
    overflow-wrap: anywhere;
  }
</style>
