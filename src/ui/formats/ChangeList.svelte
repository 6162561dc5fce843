<script lang="ts">
  import type { Changes, Field } from '../../client';
  import { typeName } from '../../core/types';

  const { changes }: { changes: Changes } = $props();

  const spell = ({ name, type }: Field): string => `${name} (${typeName(type)})`;
  const groups = $derived(
    Object.entries({
      'New columns': changes.added.map(spell),
      'Missing columns': changes.missing.map(spell),
      'Other types': changes.retyped.map(({ name, from, to }) => `${name}: ${typeName(from)} → ${typeName(to)}`),
      'Would break': changes.broken.map(({ kind, name, reason }) => `The ${kind} ${name}: ${reason}`),
    }).filter(([, lines]) => lines.length > 0),
  );
</script>

{#each groups as [label, lines] (label)}
  <div class="field">
    <span class="detail">{label}</span>
    <ul aria-label={label} class={{ failure: label === 'Would break' }}>
      {#each lines as line, index (index)}<li>{line}</li>{/each}
    </ul>
  </div>
{:else}
  <p>The file has the same columns and types, so nothing would break.</p>
{/each}

<style>
  div.field {
    align-items: baseline;
    overflow-wrap: anywhere;
  }
  .failure li + li {
    margin-top: 4px;
  }
</style>
