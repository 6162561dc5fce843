<!-- @component A query's syntax tree. Each node shows the text that it came from. -->
<script lang="ts">
  import type { SyntaxOutline } from '../../../../client';
  import Drawn from '../Drawn.svelte';
  import type { FigureProps } from '../figure.svelte';
  import { drawQuery } from './inspection';

  /** Roles that a node's place already tells. */
  const PLAIN_ROLES = new Set(['statement', 'body', 'left', 'right', 'operand', 'expr', 'args', 'terms', 'name']);
  const LITERALS = new Set(['number', 'string', 'boolean', 'null']);

  const { workspace, sql }: FigureProps = $props();
  const drawing = drawQuery(() => ({ workspace, sql }));

  /** A choice lasts as long as its tree. */
  let chosen = $derived<SyntaxOutline | undefined>(drawing.value && undefined);

  const inWords = (name: string): string => name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
</script>

{#snippet branch(node: SyntaxOutline)}
  {const choose = () => (chosen = node)}
  <li>
    <button aria-current={node === chosen} onclick={choose} onfocus={choose} onpointerenter={choose}>
      {#if !PLAIN_ROLES.has(node.role)}<span class="caption">{inWords(node.role).replace(/^items$/, 'item')}</span>{/if}
      {#if node.detail}
        <code class={{ literal: LITERALS.has(node.kind ?? '') }}>{node.detail}</code>
      {/if}
      {#if node.kind}<span class="kind">{inWords(node.kind)}</span>{/if}
    </button>
    {#if node.children.length > 0}
      <ul>
        {#each node.children as child, index (index)}{@render branch(child)}{/each}
      </ul>
    {/if}
  </li>
{/snippet}

<Drawn {drawing}>
  {#snippet children({ syntax, sql })}
    <ul class="tree scrolls" aria-label="Nodes">{@render branch(syntax)}</ul>
    <p class="source">
      {#if chosen}
        {sql.slice(0, chosen.span.start)}<mark>{sql.slice(chosen.span.start, chosen.span.end)}</mark>{sql.slice(
          chosen.span.end,
        )}
      {:else}{sql}{/if}
    </p>
  {/snippet}
</Drawn>

<style>
  .tree {
    padding: 2px;
  }
  li {
    position: relative;
    display: flex;
    align-items: start;
  }
  li ul {
    padding-left: 10px;
  }
  /* An elbow to each node, from a line that runs down past its elder siblings. */
  li li {
    padding-left: 10px;

    &::before,
    &::after {
      position: absolute;
      left: 0;
      background: var(--edge);
      content: '';
    }
    &::before {
      top: 14px;
      width: 10px;
      height: 1px;
    }
    &:first-child::before {
      left: -10px;
      width: 20px;
    }
    &::after {
      inset-block: 0;
      width: 1px;
    }
    &:first-child::after {
      top: 14px;
    }
    &:last-child::after {
      bottom: calc(100% - 15px);
    }
  }
  button {
    flex: none;
    min-height: 24px;
    margin: 2px 0;
    padding: 0 7px;

    &[aria-current='true'] {
      border-color: var(--accent);
      background: var(--accent-wash);
    }
  }
  .caption {
    color: var(--accent);
    font-size: 10px;
  }
  code {
    font: 600 12px var(--mono);
  }
  .literal {
    color: var(--literal);
  }
  .kind {
    color: var(--muted);
    font-size: 11px;
  }
  .source {
    padding: 8px 10px;
    border-radius: var(--radius);
    background: var(--panel);
    color: var(--muted);
    font: 12px / 1.6 var(--mono);
    overflow-wrap: anywhere;
  }
  mark {
    border-radius: 3px;
    background: var(--accent);
    color: var(--on-accent);
  }
  @container (width < 560px) {
    li {
      flex-direction: column;
    }
    li li:first-child::before {
      left: 0;
      width: 10px;
    }
    li li:first-child::after {
      top: -2px;
    }
  }
</style>
