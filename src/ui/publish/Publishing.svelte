<!-- @component Builds and downloads a published folder, and tells what it does not cover. -->
<script lang="ts">
  import { Activity } from '../activity.svelte';
  import Progress from '../controls/Progress.svelte';
  import { download } from '../download';
  import { formatBytes, formatCount } from '../figures';
  import type { ManifestInput } from '../manifest/schema';
  import type { Coverage } from './cover';

  const { manifest }: { manifest: ManifestInput } = $props();
  const activity = new Activity();
  let done = $state.raw<Coverage>();
  $effect(() => () => activity.cancel());

  const publish = (): unknown =>
    activity.run(async ({ signal }) => {
      const { folderOf, prepare } = await import('./folder');
      const coverage = await prepare(manifest, signal);
      await download(await folderOf(coverage, signal));
      done = coverage;
    });
</script>

{#if activity.running}
  <Progress {activity} label="Building reflections" />
{:else if done}
  {const bytes = $derived([...done.files.values()].reduce((sum, { length }) => sum + length, 0))}
  <div role="status">
    <p>
      Unpack published.zip onto a static host. It has {formatCount(done.files.size, 'reflection')} of {formatBytes(
        bytes,
      )}
      in all. The data stays where it is, and readers must be able to reach {done.manifest.hosts.join(', ') || 'it'}.
    </p>
    <p class="detail">
      Not covered, and so read from the data: {done.uncovered.map((label) => `${label}; `).join('')}the rows behind a
      number, finer times, and filters on other dimensions.
    </p>
  </div>
{:else}
  <p><button type="button" onclick={publish}>Publish as a folder</button></p>
{/if}
{#if activity.error && activity.error.code !== 'cancelled'}
  <p class="failure box" role="alert">{activity.error.message}</p>
{/if}
