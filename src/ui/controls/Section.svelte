<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, note, children }: { title: string; note?: string; children: Snippet } = $props();
</script>

<section aria-label={title}>
  <h3>{title}</h3>
  {#if note}<p class="detail">{note}</p>{/if}
  {@render children()}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    gap: 8px;
    padding-top: 14px;
    border-top: 1px solid var(--line);
  }
  h3 {
    font-size: 14px;
    font-weight: 600;
  }
  p {
    margin-top: -6px;
  }
</style>
