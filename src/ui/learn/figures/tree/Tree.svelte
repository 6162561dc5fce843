<!-- @component The nodes of a serving tree, in the colours of the leaves that answered for them. -->
<script lang="ts">
  import { colorOf } from '../../../charts/colors';
  import type { TreeNode, TreeRun } from './run';
  import { describeNode } from './wording';

  const [LEVEL, NODE] = [66, 28];
  /** A node is large enough to press, so a crowded tree scrolls. */
  const NARROWEST = 26;

  interface Props {
    run: TreeRun;
    /** The moment that is shown, in milliseconds. Without it, the end. */
    now?: number;
    selected?: TreeNode;
    onselect: (node: TreeNode) => void;
  }

  const { run, now = Infinity, selected, onselect }: Props = $props();

  const height = $derived(run.root.level * LEVEL + NODE);
  const scanCount = $derived(run.nodes.filter(({ level }) => level === 0).length);
  const topOf = ({ level }: TreeNode): number => (run.root.level - level) * LEVEL;
  const isDone = ({ task }: TreeNode): boolean => task.start + task.millis <= now;

  function pathOf(node: TreeNode, parent: TreeNode): string {
    const [from, to] = [topOf(node), topOf(parent) + NODE];
    const middle = (from + to) / 2;
    return `M${node.across},${from} C${node.across},${middle} ${parent.across},${middle} ${parent.across},${to}`;
  }
</script>

<div class="scrolls">
  <div
    class="tree"
    role="group"
    aria-label="Tasks"
    style:height="{height}px"
    style:min-width="{scanCount * NARROWEST}px"
  >
    <svg viewBox="0 0 1 {height}" preserveAspectRatio="none" aria-hidden="true">
      {#each run.nodes as node (node.id)}
        {const parent = $derived(run.nodes.find(({ id }) => id === node.parent))}
        {#if parent}
          <path d={pathOf(node, parent)} stroke={isDone(node) ? colorOf(node.task.leaf) : 'var(--line)'} />
        {/if}
      {/each}
    </svg>
    {#each run.nodes.toReversed().sort((a, b) => b.level - a.level || a.across - b.across) as node (node.id)}
      <button
        class={{ scan: node.level === 0, moved: node.overtaken.length > 0, waiting: !isDone(node) }}
        aria-label={describeNode(node)}
        title={describeNode(node)}
        aria-current={node.id === selected?.id}
        style:--color={colorOf(node.task.leaf)}
        style:left="{100 * node.across}%"
        style:top="{topOf(node)}px"
        onclick={() => onselect(node)}
      >
        {node === run.root ? 'Root' : node.level === 0 ? node.segments[0] : 'Merge'}
      </button>
    {/each}
  </div>
</div>
<p class="detail legend">
  {#each { length: run.leafCount }, leaf (leaf)}
    <span><i style:background={colorOf(leaf)}></i>Leaf {leaf + 1}</span>
  {/each}
  {#if run.nodes.some(({ overtaken }) => overtaken.length > 0)}<span>
      <i class="moved"></i>Given to two leaves
    </span>{/if}
</p>

<style>
  .tree {
    position: relative;
    margin: 5px 2px;
  }
  svg {
    display: block;
    width: 100%;
    height: 100%;
  }
  path {
    fill: none;
    stroke-width: 1.5;
    vector-effect: non-scaling-stroke;
    transition: stroke 0.2s;
  }
  button {
    position: absolute;
    border-color: var(--color);
    background: color-mix(in srgb, var(--color) 24%, var(--surface));
    font-size: 12px;
    translate: -50%;
    transition: background 0.2s;

    &.scan {
      width: 24px;
      padding: 0;
      font-size: 11px;
    }
    &.waiting {
      border-color: var(--line);
      background: var(--surface);
      color: var(--muted);
    }
    &[aria-current='true'] {
      font-weight: 700;
      box-shadow: 0 0 0 2px var(--text);
    }
  }
  button.moved,
  i.moved {
    border: 2px dashed var(--danger);
  }
  .legend {
    display: flex;
    flex-wrap: wrap;
    justify-content: center;
    gap: 2px 14px;
  }
  i {
    display: inline-block;
    width: 12px;
    height: 12px;
    margin-right: 5px;
    border-radius: 3px;
    vertical-align: -2px;
  }
</style>
