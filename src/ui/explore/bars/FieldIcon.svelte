<script lang="ts">
  import Clock from '@lucide/svelte/icons/clock';
  import Hash from '@lucide/svelte/icons/hash';
  import Sigma from '@lucide/svelte/icons/sigma';
  import Tags from '@lucide/svelte/icons/tags';
  import ToggleLeft from '@lucide/svelte/icons/toggle-left';
  import Type from '@lucide/svelte/icons/type';
  import type { Dimension, Measure } from '../model/fields';

  const { field }: { field: Dimension | Measure } = $props();
  const ICONS = { text: Type, number: Hash, time: Clock, boolean: ToggleLeft };
  const Icon = $derived('kind' in field ? (field.isList ? Tags : ICONS[field.kind]) : Sigma);
</script>

<Icon size={13} color="var(--muted)" />
