<script lang="ts">
  import Flame from '@lucide/svelte/icons/flame';
  import { spellKeys } from '../commands.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import { openShowcase, SHOWCASES } from './showcases';

  const workbench = getWorkbench();
</script>

<div class="welcome">
  <div>
    <h2 class="title">Ask anything of your files</h2>
    <p class="lead">
      Run the SQL above with <kbd>{spellKeys('Mod+Enter')}</kbd>, or drop a file anywhere. Your data stays in this
      browser.
    </p>
    <ul aria-label="Samples">
      {#each SHOWCASES as showcase (showcase.title)}
        <li>
          <button onclick={() => openShowcase(showcase, workbench)}>
            <showcase.Icon size={18} />
            <strong>{showcase.title}</strong>
            <span class="detail">{showcase.blurb}</span>
          </button>
        </li>
      {/each}
    </ul>
    <p class="tour">
      <button onclick={() => (workbench.tour = { step: 0 })}><Flame size={14} />Take the tour</button>
      <span class="detail">Three steps that make a query fast with a reflection.</span>
    </p>
  </div>
</div>

<style>
  .welcome {
    display: flex;
    flex: 1;
    overflow: auto;
  }
  .welcome > div {
    width: 720px;
    max-width: 100%;
    margin: auto;
    padding: 16px;
  }
  .lead {
    margin: 4px 0 18px;
    color: var(--muted);
  }
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(190px, 1fr));
    gap: 10px;
  }
  li button {
    display: grid;
    grid-template-columns: auto 1fr;
    align-content: start;
    gap: 6px 8px;
    width: 100%;
    height: 100%;
    padding: 14px;
    border-color: var(--line);
    border-radius: 8px;
    text-align: left;
    white-space: normal;
  }
  li button:hover {
    border-color: var(--accent);
    background: var(--panel);
  }
  button :global(svg) {
    color: var(--accent);
  }
  strong {
    font-weight: 600;
  }
  li .detail {
    grid-column: span 2;
  }
  .tour {
    display: flex;
    align-items: center;
    gap: 10px;
    margin-top: 16px;
  }
</style>
