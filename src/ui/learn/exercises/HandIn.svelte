<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import { download } from '../../download';
  import { exercisesOf } from '../format/lesson';
  import { getSession } from '../session.svelte';
  import { handIn } from './hand-in';

  const { lesson, notebook } = getSession();
  const LEARNER = { key: 'learner', text: '' };
  const learner = $derived(notebook.textOf(LEARNER));
</script>

{#if exercisesOf(lesson).length > 0}
  <section class="controls" aria-label="Hand in">
    <p>
      <strong>{notebook.solvedIn(lesson)} of {exercisesOf(lesson).length} solved.</strong>
      {notebook.isKept ? 'Your answers stay in this browser.' : ''}
    </p>
    <label>
      Your name
      <input type="text" autocomplete="name" bind:value={() => learner, (name) => notebook.write(LEARNER, name)} />
    </label>
    <button onclick={() => download(handIn(lesson, notebook, learner))}><Download size={14} />Export answers</button>
  </section>
{/if}

<style>
  section {
    padding: 14px;
    border-radius: 10px;
    background: var(--panel);
  }
  p {
    flex: 1 1 240px;
  }
  input {
    width: 150px;
  }
</style>
