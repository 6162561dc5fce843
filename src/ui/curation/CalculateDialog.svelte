<script lang="ts">
  import { untrack } from 'svelte';
  import { spellName } from '../../sql/names';
  import { parseExpression } from '../../sql/parser';
  import { tokenize } from '../../sql/lexer';
  import { freeName } from '../names';
  import { HELD } from '../results/whole';
  import type { Curation, Plan } from './curation.svelte';
  import { calculate } from './edits';
  import { namesIn } from './expressions';
  import StepDialog from './StepDialog.svelte';

  const { curation, onclose }: { curation: Curation; onclose: () => void } = $props();
  const { names } = untrack(() => curation);

  let name = $state(freeName('calculated', names));
  let formula = $state('');
  let input: HTMLTextAreaElement;

  function plan(): Plan | string {
    const tokens = tokenize(formula).filter(({ kind, key }) => kind !== 'end' && key !== ';');
    if (tokens.length === 0) return 'Write a formula in SQL, such as round(price * 1.2, 2).';
    parseExpression(formula);
    // A comment at its end would swallow the rest of the line.
    const sql = formula.slice(tokens[0].start, tokens[tokens.length - 1].end);
    const used = names.filter((other) => namesIn(sql).includes(other.toLowerCase()));
    const shown = (used.length > 0 ? used : names.slice(0, 1)).map(spellName);
    return {
      label: `Calculate ${name.trim()}`,
      edit: calculate({ name: name.trim(), sql }),
      column: names.length,
      preview: `SELECT ${sql} AS ${spellName(name.trim() || 'new')}, ${shown.join(', ')} FROM ${HELD}`,
    };
  }

  function insert(column: string): void {
    input.setRangeText(spellName(column), input.selectionStart, input.selectionEnd, 'end');
    formula = input.value;
    input.focus();
  }
</script>

<StepDialog title="Add a calculated field" {curation} {plan} {onclose}>
  <label class="field">
    Formula <textarea class="code" rows="3" spellcheck="false" bind:value={formula} bind:this={input}></textarea>
  </label>
  <div class="field">
    <span class="detail">Insert a column</span>
    <div class="line columns">
      {#each names as column (column)}
        <button type="button" onclick={() => insert(column)}><span class="clipped">{column}</span></button>
      {/each}
    </div>
  </div>
  <label class="field">Name <input type="text" spellcheck="false" bind:value={name} /></label>
</StepDialog>

<style>
  .columns {
    max-height: 86px;
    overflow: auto;
  }
  button {
    max-width: 200px;
    min-height: 24px;
    padding: 0 7px;
    font: 12px var(--mono);
    outline-offset: -2px;
  }
</style>
