<script lang="ts">
  import { onMount, type Snippet } from 'svelte';

  interface Props {
    title: string;
    children: Snippet;
    /** The buttons after Cancel. One that submits closes the dialog. */
    actions: Snippet;
    onclose: () => void;
  }

  const { title, children, actions, onclose }: Props = $props();
  const id = $props.id();

  let dialog: HTMLDialogElement;
  onMount(() => dialog.showModal());
</script>

<dialog aria-labelledby={id} {onclose} bind:this={dialog}>
  <form method="dialog">
    <h2 {id}>{title}</h2>
    {@render children()}
    <footer>
      <button type="button" onclick={() => dialog.close()}>Cancel</button>
      {@render actions()}
    </footer>
  </form>
</dialog>

<style>
  dialog {
    width: 520px;
    max-width: calc(100vw - 24px);
    margin: 10dvh auto auto;
    padding: 0;
    border: 1px solid var(--edge);
    border-radius: 8px;
    background: var(--surface);
    color: inherit;
    box-shadow: 0 12px 40px #0003;
  }
  dialog::backdrop {
    background: #0006;
  }
  form {
    display: flex;
    flex-direction: column;
    gap: 12px;
    max-height: 80dvh;
    padding: 16px;
  }
  h2 {
    font-size: 15px;
    font-weight: 600;
    overflow-wrap: anywhere;
  }
  footer {
    display: flex;
    justify-content: end;
    gap: 8px;
  }
</style>
