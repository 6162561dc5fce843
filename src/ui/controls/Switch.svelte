<script lang="ts">
  const { label, checked, onclick }: { label: string; checked: boolean; onclick: () => void } = $props();
</script>

<button role="switch" aria-label={label} aria-checked={checked} {onclick}></button>

<style>
  button {
    flex: none;
    justify-content: start;
    width: 28px;
    min-height: 16px;
    padding: 2px;
    border: 0;
    border-radius: 8px;
    background: var(--edge);
  }
  button::before {
    width: 12px;
    height: 12px;
    border-radius: 50%;
    background: var(--surface);
    content: '';
    transition: translate 0.1s;
  }
  button[aria-checked='true'] {
    background: var(--accent);
  }
  button[aria-checked='true']::before {
    translate: 12px;
  }
</style>
