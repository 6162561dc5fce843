<!-- @component A value in a list, where NULL, empty text and spaces at the ends must be told apart. -->
<script lang="ts">
  const MOST_DRAWN = 200;

  const { text }: { text: string | null } = $props();
  const drawn = $derived(text?.slice(0, MOST_DRAWN).replace(/\r\n?|\n/g, '↵'));
</script>

<span class={['clipped', { absent: !drawn }]}>
  {drawn === undefined ? 'NULL' : drawn === '' ? '(empty)' : drawn === drawn.trim() ? drawn : `“${drawn}”`}
</span>

<style>
  span {
    white-space: pre;
  }
  .absent {
    color: var(--muted);
    font-style: italic;
  }
</style>
