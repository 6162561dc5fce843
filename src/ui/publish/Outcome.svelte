<!-- @component What a published folder has, and what its reflections do not cover. -->
<script lang="ts">
  import { formatBytes, formatCount } from '../figures';
  import type { Published } from './publish';

  const { done }: { done: Published } = $props();
  const { files, parts, manifest, uncovered } = $derived(done);

  const tally = (blobs: readonly Blob[], noun: string): string =>
    `${formatCount(blobs.length, noun)} (${formatBytes(blobs.reduce((sum, { size }) => sum + size, 0))})`;
  const contents = $derived([
    tally([...files.values()], 'reflection'),
    ...(parts.length > 0 ? [`the data in ${tally(parts, 'file')}`] : []),
  ]);
</script>

<div role="status">
  <p>
    Unpack <strong>published.zip</strong> onto a static host, and paste its <strong>snippet.txt</strong> into your page.
    It has {contents.join(' and ')}.
    {#if manifest.hosts.length > 0}Readers must be able to reach {manifest.hosts.join(', ')}.{/if}
  </p>
  <p>Not covered, and so read from the data, up to 20&nbsp;MB a query:</p>
  <ul aria-label="Not covered">
    {#each uncovered as label (label)}<li>{label}</li>{/each}
    <li>The rows behind a number, finer times, and filters on other dimensions</li>
  </ul>
</div>

<style>
  div {
    display: grid;
    gap: 6px;
    overflow-wrap: anywhere;
  }
  ul {
    margin: 0;
    padding-left: 18px;
    list-style: disc;
  }
</style>
