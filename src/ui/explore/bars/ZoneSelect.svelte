<script lang="ts">
  import Select from './Select.svelte';

  const { zone = 'UTC', onchange }: { zone?: string; onchange: (zone: string | undefined) => void } = $props();
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const names = $derived([...new Set(['UTC', own, zone, ...Intl.supportedValuesOf('timeZone')])]);
</script>

<Select
  label="Time zone"
  choices={names.map((name) => [name, name.replaceAll('_', ' ') + (name === own ? ' (yours)' : '')])}
  value={zone}
  onchange={(name) => onchange(name === 'UTC' ? undefined : name)}
/>
