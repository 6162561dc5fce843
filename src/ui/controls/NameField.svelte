<!-- @component A dialog's field for a name. Typing replaces the name that it offers. -->
<script lang="ts">
  let { value = $bindable() }: { value: string } = $props();
</script>

<label class="field">
  Name <input type="text" spellcheck="false" bind:value onfocus={({ currentTarget }) => currentTarget.select()} />
</label>
