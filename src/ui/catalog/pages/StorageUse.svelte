<script lang="ts">
  import { quoteName } from '../../../sql/names';
  import { Activity, asLochanError, type Controls } from '../../activity.svelte';
  import Safekeeping from '../../backup/Safekeeping.svelte';
  import { formatBytes, formatCount } from '../../figures';
  import { link } from '../../router.svelte';
  import { getWorkbench } from '../../workbench.svelte';
  import type { Dataset, Reflection } from '../items';
  import { readSizes } from './sizes';
  import Status from './Status.svelte';

  interface Use {
    readonly name: string;
    readonly part: (typeof PARTS)[number];
    readonly bytes: number;
    readonly note: string;
    readonly href?: string;
    readonly action: string;
    readonly free: () => unknown;
  }

  const PARTS = ['Tables', 'Reflections', 'Fetched columns'] as const;
  const workbench = getWorkbench();
  const { catalog, dialogs } = workbench;
  const activity = new Activity();
  const sizes = readSizes();

  let browser = $state.raw<{ fetched: number; quota?: number }>({ fetched: 0 });
  async function measure(): Promise<void> {
    // Insecure pages have no such manager.
    const storage = workbench.storage === 'indexeddb' ? navigator.storage : undefined;
    const fetched = await (await workbench.db).fetchedBytes();
    browser = { fetched, quota: (await storage?.estimate())?.quota };
  }
  $effect(() => {
    void catalog.readings;
    measure().catch((error: unknown) => (activity.error = asLochanError(error)));
  });

  const ofTable = (dataset: Dataset, bytes: number): Use => ({
    name: dataset.name,
    part: 'Tables',
    bytes,
    note:
      dataset.kind === 'remote' ? 'A copy of a remote file' : `Table of ${formatCount(dataset.row_count ?? 0, 'row')}`,
    href: link(['catalog', dataset.path]),
    action: 'Drop…',
    free: () => dialogs.show(() => import('../DropDialog.svelte'), { item: dataset }),
  });

  const ofReflection = ({ name, path }: Dataset, reflection: Reflection): Use => ({
    name: reflection.reflection_name,
    part: 'Reflections',
    bytes: reflection.current_footprint_bytes ?? 0,
    note: `Reflection of ${name}, ${reflection.accelerated_count ? `used by ${formatCount(reflection.accelerated_count, 'recent job')}` : 'not used lately'}`,
    href: link(['reflections', path]),
    action: 'Drop…',
    free: () =>
      dialogs.show(() => import('../../controls/ConfirmDialog.svelte'), {
        title: `Drop the reflection ${reflection.reflection_name}?`,
        text: `No data is lost. Queries of ${name} may be slower.`,
        action: 'Drop',
        onconfirm: (controls: Controls) =>
          workbench.execute(`ALTER DATASET ${path} DROP REFLECTION ${quoteName(reflection.reflection_name)}`, controls),
      }),
  });

  const fetched: Use = $derived({
    name: 'Fetched columns',
    part: 'Fetched columns',
    bytes: browser.fetched,
    note: 'Parts of remote files, which queries fetch again if need be',
    action: 'Clear',
    free: () => activity.run(async () => (await workbench.db).clearFetched().then(measure)),
  });
  const bytesOf = $derived(new Map(sizes.rows.map(({ dataset_id, bytes }) => [dataset_id, bytes])));
  const uses = $derived(
    catalog.datasets
      .flatMap((dataset) => [
        ofTable(dataset, bytesOf.get(dataset.dataset_id) ?? 0),
        ...dataset.reflections.map((reflection) => ofReflection(dataset, reflection)),
      ])
      .concat(fetched)
      .filter(({ bytes }) => bytes > 0)
      .sort((a, b) => b.bytes - a.bytes),
  );
  const totalOf = (part?: Use['part']): number =>
    uses.reduce((total, use) => total + (!part || use.part === part ? use.bytes : 0), 0);
</script>

<section aria-label="Storage in use">
  <p>
    <strong class="title">{formatBytes(totalOf())}</strong>
    {#if workbench.storage === 'memory'}in memory{:else if browser.quota}of the {formatBytes(browser.quota)} that this browser
      allows{/if}
  </p>
  <div class="meter">
    {#each PARTS as part, index (part)}<span class="part-{index}" style:flex={totalOf(part)}></span>{/each}
  </div>
  <ul>
    {#each PARTS as part, index (part)}<li>
        <span class="part-{index}"></span>{part}
        {formatBytes(totalOf(part))}
      </li>{/each}
  </ul>
</section>
<Safekeeping />
<Status {activity} error={sizes.error} />
{#if uses.length > 0}
  <table class="listing" aria-label="Storage">
    <thead><tr><th>Name</th><th class="number">Size</th><td></td></tr></thead>
    <tbody>
      {#each uses as { name, note, bytes, href, action, free } (`${href} ${name}`)}
        <tr>
          <th scope="row" class="fluid">
            {#if href}<a {href}>{name}</a>{:else}{name}{/if}
            <p class="detail">{note}</p>
          </th>
          <td class="number">{formatBytes(bytes)}</td>
          <td class="controls">
            <button class="quiet" aria-label="{action.replace('…', '')} {name}" onclick={free}>{action}</button>
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
{:else if sizes.loaded}
  <p class="empty">Nothing is stored yet. Imported files and reflections are listed here, largest first.</p>
{/if}

<style>
  section {
    display: grid;
    gap: 8px;
  }
  .meter {
    display: flex;
    height: 10px;
    overflow: hidden;
    border-radius: 5px;
    background: var(--hover);
  }
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 2px 20px;
    font-size: 12px;
  }
  li span {
    display: inline-block;
    width: 8px;
    height: 8px;
    margin-right: 6px;
    border-radius: 2px;
  }
  .part-0 {
    background: var(--accent);
  }
  .part-1 {
    background: color-mix(in srgb, var(--accent) 45%, var(--surface));
  }
  .part-2 {
    background: var(--literal);
  }
</style>
