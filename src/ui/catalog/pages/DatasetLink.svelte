<script lang="ts">
  import { link } from '../../router.svelte';
  import type { Dataset } from '../items';
  import { KINDS } from '../kinds';

  const { dataset }: { dataset: Dataset } = $props();
  const { Icon, label } = $derived(KINDS[dataset.kind]);
</script>

<span title={label}><Icon size={14} /><a href={link(['catalog', dataset.path])}>{dataset.name}</a></span>

<style>
  span {
    display: inline-flex;
    align-items: center;
    gap: 8px;
    color: var(--muted);
    vertical-align: top;
  }
  a {
    color: var(--text);
    font-weight: 600;
    overflow-wrap: anywhere;
  }
</style>
