<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import { onMount } from 'svelte';
  import { spellKeys, type Command } from '../commands.svelte';
  import { search } from '../search';
  import { getWorkbench } from '../workbench.svelte';
  import { destinationsOf } from './destinations';

  const { onclose }: { onclose: () => void } = $props();
  const workbench = getWorkbench();
  const id = $props.id();
  const MOST_SHOWN = 60;

  let dialog: HTMLDialogElement;
  let text = $state('');
  let at = $state(0);
  let chosen: Command | undefined;
  const commands = $derived([...workbench.commands.all, ...destinationsOf(workbench)]);
  const found = $derived(search(commands, text, ({ label, group }) => [label, group]).slice(0, MOST_SHOWN));

  workbench.wake();
  onMount(() => dialog.showModal());
  $effect(() => document.getElementById(`${id}-${at}`)?.scrollIntoView({ block: 'nearest' }));

  function choose(command: Command | undefined): void {
    chosen = command;
    if (command) dialog.close();
  }

  /** The command runs once the focus is back where it was. */
  function closed(): void {
    onclose();
    chosen?.run();
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === 'Enter') choose(found[at]);
    else if (event.key === 'ArrowDown') at = (at + 1) % found.length || 0;
    else if (event.key === 'ArrowUp') at = (at + found.length - 1) % found.length || 0;
    else return;
    event.preventDefault();
  }
</script>

<dialog
  bind:this={dialog}
  aria-label="Search and commands"
  onclose={closed}
  onclick={({ target }) => target === dialog && dialog.close()}
>
  <label>
    <Search size={16} />
    <input
      bind:value={text}
      role="combobox"
      aria-label="Command, dataset or saved query"
      aria-expanded="true"
      aria-controls={id}
      aria-activedescendant={found.length > 0 ? `${id}-${at}` : undefined}
      placeholder="Type a command, a dataset or a saved query"
      autocomplete="off"
      spellcheck="false"
      oninput={() => (at = 0)}
      {onkeydown}
    />
  </label>
  <div {id} role="listbox" aria-label="Matches" hidden={found.length === 0}>
    {#each found as command, index (index)}
      <button
        id="{id}-{index}"
        role="option"
        tabindex="-1"
        aria-selected={index === at}
        onpointermove={() => (at = index)}
        onclick={() => choose(command)}
      >
        <span class="clipped">{command.label}</span>
        <span class="detail">{command.group}</span>
        {#if command.keys}<kbd>{spellKeys(command.keys)}</kbd>{/if}
      </button>
    {/each}
  </div>
  {#if found.length === 0}<p class="detail" role="status">Nothing matches. Try fewer words.</p>{/if}
</dialog>

<style>
  dialog {
    width: 580px;
    margin-top: 12dvh;
  }
  label {
    display: flex;
    align-items: center;
    gap: 10px;
    padding: 0 14px;
    border-bottom: 1px solid var(--line);
    color: var(--muted);
  }
  input {
    flex: 1;
    min-width: 0;
    height: 44px;
    border: 0;
    outline: 0;
    background: none;
    color: var(--text);
    font-size: 14px;
  }
  div {
    max-height: 56dvh;
    overflow: auto;
    padding: 6px;
  }
  button {
    display: flex;
    justify-content: start;
    gap: 10px;
    width: 100%;
    height: 32px;
    border: 0;
  }
  button[aria-selected='true'] {
    background: var(--accent-wash);
  }
  kbd {
    margin-left: auto;
  }
  p {
    padding: 20px;
    text-align: center;
  }
</style>
