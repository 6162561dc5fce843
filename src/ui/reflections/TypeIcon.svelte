<script lang="ts">
  import ChartColumn from '@lucide/svelte/icons/chart-column';
  import Link from '@lucide/svelte/icons/link';
  import Rows from '@lucide/svelte/icons/rows-3';
  import type { Reflection } from '../catalog/items';
  import { TYPE_NAMES } from './wording';

  const { type }: { type: Reflection['type'] } = $props();
  const Icon = $derived({ RAW: Rows, AGGREGATION: ChartColumn, EXTERNAL: Link }[type]);
</script>

<span role="img" aria-label="{TYPE_NAMES[type]} reflection" title="{TYPE_NAMES[type]} reflection">
  <Icon size={14} />
</span>

<style>
  span {
    display: inline-flex;
    flex: none;
    color: var(--muted);
    vertical-align: -2px;
  }
</style>
