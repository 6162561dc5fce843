<script lang="ts" generics="Item extends GraphNode">
  import type { Snippet } from 'svelte';
  import { nodeToward } from './keys';
  import type { Layout } from './layout';
  import type { Direction, Edge, GraphNode, Size } from './shape';

  interface Props {
    label: string;
    nodes: readonly Item[];
    edges: readonly Edge[];
    /** The contents of a node's box. */
    node: Snippet<[Item]>;
    size?: Size;
    direction?: Direction;
    /** The id of the node that stands out. */
    selected?: string;
    onselect?: (node: Item) => void;
  }

  const { label, nodes, edges, node, selected, onselect, ...look }: Props = $props();
  const { size = { width: 180, height: 48 }, direction = 'right' } = $derived(look);
  const uid = $props.id();

  let layOut = $state.raw<typeof import('./layout').layOut>();
  const loading = import('./layout').then((module) => (layOut = module.layOut));
  const ids = $derived(nodes.map(({ id }) => id));
  const layout: Layout | undefined = $derived(ids.length ? layOut?.(ids, edges, size, direction) : undefined);

  let focused = $state<string>();
  const tabStop = $derived([focused, selected].find((id) => id !== undefined && ids.includes(id)) ?? ids[0]);

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const next = layout && !event.altKey ? nodeToward(event.key, tabStop, layout.corners) : undefined;
    if (next === undefined) return;
    event.preventDefault();
    event.currentTarget.parentElement?.querySelectorAll<HTMLElement>('.node')[ids.indexOf(next)].focus();
  }

  /** A graph that is wider than its pane starts with the node that matters in the middle. */
  function centre(canvas: HTMLElement): void {
    const [pane, box] = [canvas.parentElement, canvas.querySelector<HTMLElement>('[tabindex="0"]')];
    if (pane && box) pane.scrollLeft = box.offsetLeft + (box.offsetWidth - pane.clientWidth) / 2;
  }
</script>

<div class="graph" role="group" aria-label={label}>
  {#await loading catch}
    <p class="failure" role="alert">The graph could not be downloaded. Check the connection and reload the page.</p>
  {/await}
  {#if layout}
    <div class="canvas" style:width="{layout.width}px" style:height="{layout.height}px" {@attach centre}>
      <svg width={layout.width} height={layout.height} aria-hidden="true">
        <marker id="{uid}-arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path class="head" d="M0,0 L8,4 L0,8 z" />
        </marker>
        {#each layout.lines as { edge, path, middle }, index (index)}
          <path class={['line', { dashed: edge.dashed }]} d={path} marker-end="url(#{uid}-arrow)" />
          {#if edge.label}<text x={middle.x + 8} y={middle.y + 4}>{edge.label}</text>{/if}
        {/each}
      </svg>
      {#each nodes as item (item.id)}
        {const corner = $derived(layout.corners.get(item.id))}
        <!-- svelte-ignore a11y_no_static_element_interactions (It is a link or a button.) -->
        <svelte:element
          this={item.href ? 'a' : 'button'}
          class="node"
          href={item.href}
          aria-current={item.id === selected ? 'true' : undefined}
          tabindex={item.id === tabStop ? 0 : -1}
          style:left="{corner?.x}px"
          style:top="{corner?.y}px"
          style:width="{size.width}px"
          style:height="{size.height}px"
          onfocus={() => (focused = item.id)}
          onclick={() => onselect?.(item)}
          {onkeydown}
        >
          {@render node(item)}
        </svelte:element>
      {/each}
    </div>
  {/if}
</div>

<style>
  .graph {
    overflow: auto;
    max-height: 100%;
  }
  .canvas {
    position: relative;
    margin: auto;
  }
  svg {
    display: block;
    overflow: visible;
  }
  .line {
    fill: none;
    stroke: var(--edge);
    stroke-width: 1.4;
  }
  .dashed {
    stroke-dasharray: 4 3;
  }
  .head {
    fill: var(--edge);
  }
  text {
    fill: var(--muted);
    stroke: var(--surface);
    stroke-width: 4px;
    paint-order: stroke;
    font-size: 11px;
  }
  .node {
    position: absolute;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: center;
    gap: 0;
    overflow: hidden;
    padding: 0 10px;
    border: 1px solid var(--edge);
    border-radius: var(--radius);
    background: var(--surface);
    color: inherit;
    text-align: left;
    text-decoration: none;

    &:hover {
      background: var(--hover);
    }

    &[aria-current] {
      border-color: var(--accent);
      background: var(--accent-wash);
    }
  }
</style>
