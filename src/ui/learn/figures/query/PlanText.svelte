<!-- @component A plan's operators, each above its inputs. A long one wraps at its own indentation. -->
<script lang="ts">
  import type { PlanLine } from './changes';

  const ELEMENTS = { removed: 'del', added: 'ins', kept: 'span' };

  const { lines }: { lines: readonly PlanLine[] } = $props();
</script>

<div class="plan">
  {#each lines as { text, change }, index (index)}
    {const [, indent, name, rest] = $derived(/^( *)(\S*)([^]*)/.exec(text) ?? [])}
    <svelte:element this={ELEMENTS[change ?? 'kept']} class="line" style:--indent={indent?.length}>
      <b>{name}</b>{rest}
    </svelte:element>
  {/each}
</div>

<style>
  .plan {
    font: 12px / 1.7 var(--mono);
  }
  .line {
    position: relative;
    display: block;
    padding: 0 6px 0 calc(22px + var(--indent) * 0.75ch + 2ch);
    text-decoration: none;
    text-indent: -2ch;
    overflow-wrap: anywhere;

    &::before {
      position: absolute;
      left: 6px;
      text-indent: 0;
    }
  }
  .line:is(del) {
    background: var(--danger-wash);
    color: var(--danger);

    &::before {
      content: '−' / 'Removed:';
    }
  }
  .line:is(ins) {
    background: var(--accent-wash);

    &::before {
      content: '+' / 'Added:';
    }
  }
</style>
