<script lang="ts">
  import { onMount, type Snippet } from 'svelte';
  import type { Activity } from '../activity.svelte';
  import Progress from './Progress.svelte';

  interface Props {
    title: string;
    wide?: boolean;
    children: Snippet;
    /** The buttons after Cancel. One that submits closes the dialog. */
    actions?: Snippet;
    /** Keeps the dialog open until it resolves to true. */
    onsubmit?: () => Promise<boolean>;
    /** Work whose progress and failure the dialog shows. Closing the dialog cancels it. */
    activity?: Activity;
    onclose: () => void;
  }

  const { title, wide = false, children, actions, onsubmit, activity, onclose }: Props = $props();
  const id = $props.id();

  let dialog: HTMLDialogElement | null;
  onMount(() => dialog?.showModal());

  async function submit(event: SubmitEvent): Promise<void> {
    if (!onsubmit) return;
    event.preventDefault();
    if (!activity?.running && (await onsubmit())) dialog?.close();
  }

  function closed(): void {
    activity?.cancel();
    onclose();
  }
</script>

<!-- Back leaves the place that the dialog is about. -->
<svelte:window onpopstate={() => dialog?.close()} />

<dialog class={{ wide }} aria-labelledby={id} onclose={closed} bind:this={dialog}>
  <form method="dialog" onsubmit={submit}>
    <h2 {id}>{title}</h2>
    <div>{@render children()}</div>
    {#if activity?.failure}
      <p class="failure box" role="alert">{activity.failure}</p>
    {/if}
    <footer>
      {#if activity?.running}<Progress {activity} label="Working" />{/if}
      <span hidden={activity?.running}>
        <button type="button" onclick={() => dialog?.close()}>{actions ? 'Cancel' : 'Close'}</button>
      </span>
      {@render actions?.()}
    </footer>
  </form>
</dialog>

<style>
  dialog {
    width: 520px;
  }
  .wide {
    width: 860px;
  }
  form {
    display: flex;
    flex-direction: column;
    gap: 12px;
    max-height: 84dvh;
    padding: 16px;
  }
  h2 {
    font-size: 15px;
    font-weight: 600;
    overflow-wrap: anywhere;
  }
  div {
    display: flex;
    flex-direction: column;
    gap: 10px;
    /* Room for the focus rings at its edges. */
    margin: -4px;
    overflow: auto;
    padding: 4px;
  }
  div > :global(*) {
    flex-shrink: 0;
  }
  footer {
    display: flex;
    align-items: center;
    justify-content: end;
    gap: 8px;
  }
</style>
