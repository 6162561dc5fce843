<script lang="ts">
  import type { SentQuery } from '../../client';
  import Section from '../controls/Section.svelte';
  import { formatBytes, formatCount } from '../figures';
  import { formatMillis } from './wording';

  const { queries }: { queries: readonly SentQuery[] } = $props();
</script>

<Section title="Sent to Trino">
  {#each queries as { name, sql, queryId, rows, bytes, millis }, index (index)}
    <p class="detail">
      {name}{queryId && ` (${queryId})`}: {formatCount(rows, 'row')}, {formatBytes(bytes)}, {formatMillis(millis)}
    </p>
    <p class="sql">{sql}</p>
  {/each}
</Section>

<style>
  .sql {
    padding: 10px 12px;
    border-radius: var(--radius);
    background: var(--panel);
    font: 12px / 1.5 var(--mono);
    overflow-wrap: anywhere;
  }
</style>
