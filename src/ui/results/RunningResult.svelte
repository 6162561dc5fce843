<!-- @component What a long aggregation has found so far. -->
<script lang="ts">
  import type { Table } from 'apache-arrow';
  import Grid from '../grid/Grid.svelte';
  import { Pages, type Windows } from '../grid/pages.svelte';

  const { table, fraction = 0 }: { table: Table; fraction?: number } = $props();

  let pages = $state.raw<Pages<Windows>>();
  $effect(() => {
    void Pages.of(table).then((opened) => (pages = opened));
  });
</script>

<p>
  <span class="badge warning">Running result, {Math.floor(fraction * 100)}% scanned</span>
  <span class="detail">The values will change.</span>
</p>
{#if pages}{#key pages.rowCount}<Grid {pages} label="Running result" />{/key}{/if}

<style>
  p {
    padding: 10px 12px;
    border-bottom: 1px solid var(--line);
  }
</style>
