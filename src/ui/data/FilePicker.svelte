<script lang="ts">
  const { takes, onpick }: { takes: 'a file' | 'files' | 'a folder'; onpick: (files: File[]) => void } = $props();

  let picker: HTMLInputElement;

  function onchange(): void {
    onpick([...(picker.files ?? [])]);
    // Otherwise choosing the same file again would not be a change.
    picker.value = '';
  }
</script>

<button type="button" onclick={() => picker.click()}>Choose {takes}</button>
<input
  bind:this={picker}
  type="file"
  multiple={takes === 'files'}
  webkitdirectory={takes === 'a folder'}
  hidden
  {onchange}
/>
