<script lang="ts">
  const { folder = false, onpick }: { folder?: boolean; onpick: (files: File[]) => void } = $props();

  let picker: HTMLInputElement;

  function onchange(): void {
    onpick([...(picker.files ?? [])]);
    // Otherwise choosing the same file again would not be a change.
    picker.value = '';
  }
</script>

<button type="button" onclick={() => picker.click()}>{folder ? 'Choose a folder' : 'Choose files'}</button>
<input bind:this={picker} type="file" multiple webkitdirectory={folder} hidden {onchange} />
