<script lang="ts">
  import { getWorkbench } from '../workbench.svelte';
  import { droppedItems } from './dropped';

  const workbench = getWorkbench();
  const { catalog, dialogs } = workbench;

  /** How many nested elements the dragged files have entered and not left. */
  let depth = $state(0);
  const table = $derived(catalog.datasets.find(({ dataset_id }) => dataset_id === workbench.dropTarget));

  /** Takes the event for files alone, before the editor would paste their content. */
  const forFiles =
    (handle?: (transfer: DataTransfer) => unknown) =>
    (event: DragEvent): void => {
      const { dataTransfer, target } = event;
      if (!dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();
      const takesOne = dataTransfer.items.length === 1 && target instanceof Element;
      workbench.dropTarget = takesOne ? target.closest<HTMLElement>('[data-takes-file]')?.dataset.takesFile : undefined;
      handle?.(dataTransfer);
      if (depth === 0) workbench.dropTarget = undefined;
    };

  async function drop(transfer: DataTransfer): Promise<void> {
    depth = 0;
    const { files, folders } = droppedItems(transfer);
    if (table && files.length === 1)
      return dialogs.show(() => import('../formats/UpdateDialog.svelte'), { dataset: table, dropped: files[0] });
    if (files.length === 1 && /\.(md|markdown)$/i.test(files[0].name))
      return workbench.router.go(await (await import('../learn/shelf.svelte')).keepFile(files[0]));
    workbench.addAll(files);
    for (const inside of await Promise.all(folders)) if (inside.length > 0) workbench.addAll([{ files: inside }]);
  }
</script>

<svelte:window
  ondragentercapture={forFiles(() => depth++)}
  ondragleavecapture={forFiles(() => depth--)}
  ondragovercapture={forFiles()}
  ondropcapture={forFiles(drop)}
/>

{#if depth > 0}
  <div>
    {#if table}
      Drop to replace or append to {table.name}
    {:else if workbench.router.route.screen === 'learn'}
      Drop a lesson to open it
    {:else}
      Drop to import
      <p class="detail">Or drop a file on a dataset, to replace or append to its rows</p>
    {/if}
  </div>
{/if}

<style>
  div {
    position: fixed;
    /* The catalog stays in view. */
    inset: 50px 8px 8px 308px;
    z-index: 500;
    display: grid;
    place-content: center;
    padding: 12px;
    text-align: center;
    border: 2px dashed var(--accent);
    border-radius: 10px;
    background: color-mix(in srgb, var(--accent-wash) 90%, transparent);
    color: var(--accent);
    font-size: 18px;
    font-weight: 600;
    pointer-events: none;
  }
  p {
    font-weight: 400;
  }
  @media (max-width: 760px) {
    div {
      inset: auto 8px 8px;
    }
  }
</style>
