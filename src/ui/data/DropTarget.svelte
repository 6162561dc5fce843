<script lang="ts">
  import { getWorkbench } from '../workbench.svelte';

  const workbench = getWorkbench();

  /** How many nested elements the dragged files have entered and not left. */
  let depth = $state(0);

  /** Takes the event for files alone, before the editor would paste their content. */
  const forFiles =
    (handle?: (files: FileList) => unknown) =>
    (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();
      handle?.(event.dataTransfer.files);
    };
</script>

<svelte:window
  ondragentercapture={forFiles(() => depth++)}
  ondragleavecapture={forFiles(() => depth--)}
  ondragovercapture={forFiles()}
  ondropcapture={forFiles((files) => {
    depth = 0;
    workbench.addFiles(files);
  })}
/>

{#if depth > 0}<div>Drop to import as tables</div>{/if}

<style>
  div {
    position: fixed;
    inset: 8px;
    z-index: 500;
    display: grid;
    place-items: center;
    border: 2px dashed var(--accent);
    border-radius: 10px;
    background: color-mix(in srgb, var(--accent-wash) 90%, transparent);
    color: var(--accent);
    font-size: 18px;
    font-weight: 600;
    pointer-events: none;
  }
</style>
