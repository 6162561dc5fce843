<!-- @component All of one value: nested ones as a tree, and others as their exact text. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { formatValue } from '../../core/format';
  import { countOf, type Shown } from './nested-text';
  import ValueTree from './ValueTree.svelte';

  const { cell, onclose }: { cell: Shown; onclose: () => void } = $props();
</script>

<div>
  {#if countOf(cell)}
    <section aria-label="The whole cell"><ValueTree parent={cell} /></section>
  {:else}
    <textarea
      readonly
      aria-label="The whole cell"
      placeholder={cell.value === null ? 'NULL' : 'Empty text'}
      value={cell.value === null ? '' : formatValue(cell.value, cell.type, cell.timeZone)}></textarea>
  {/if}
  <button class="quiet" aria-label="Close the cell" onclick={onclose}><X size={14} /></button>
</div>

<style>
  div {
    display: flex;
    max-height: 70%;
    border-top: 1px solid var(--edge);
    background: var(--panel);
  }
  textarea,
  section {
    flex: 1;
    min-width: 0;
    overflow: auto;
    padding: 8px 12px;
    border: 0;
    outline-offset: -2px;
    background: none;
    font: 12px / 18px var(--mono);
    resize: none;
    field-sizing: content;
  }
  button {
    align-self: start;
    margin: 5px;
  }
</style>
