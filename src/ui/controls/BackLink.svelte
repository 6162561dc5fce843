<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';

  const { href, label }: { href: string; label: string } = $props();
</script>

<p><a {href}><ChevronLeft size={14} />{label}</a></p>

<style>
  p {
    flex-basis: 100%;
  }
  a {
    display: inline-flex;
    align-items: center;
    min-height: 24px;
    margin-left: -3px;
    font-size: 12px;
    text-decoration: none;
  }
</style>
