<!-- @component Each rule that changed a query's plan, and what it changed. -->
<script lang="ts">
  import Drawn from '../Drawn.svelte';
  import type { FigureProps } from '../figure.svelte';
  import { changesBetween } from './changes';
  import { drawQuery } from './inspection';
  import PlanText from './PlanText.svelte';
  import { RULES } from './rules';

  const { workspace, sql }: FigureProps = $props();
  const drawing = drawQuery(() => ({ workspace, sql }));

  let chosen = $state(1);
</script>

<Drawn {drawing}>
  {#snippet children({ bound, rewrites })}
    {const steps = $derived([{ rule: 'as written', plan: bound }, ...rewrites])}
    {const step = $derived(Math.min(chosen, rewrites.length))}
    <div class="columns">
      <ol aria-label="Rules that fired">
        {#each steps as { rule }, index (index)}
          <li>
            <button aria-current={index === step && 'step'} onclick={() => (chosen = index)}>
              <span class="number" aria-hidden="true">{index}</span>{rule}
            </button>
          </li>
        {/each}
      </ol>
      <div class="change" role="group" aria-label="What it changed">
        <p role="status">
          {step === 0
            ? 'The plan as the binder made it: right, but with no thought for cost.'
            : RULES[steps[step].rule]}
        </p>
        <PlanText lines={changesBetween(steps[Math.max(0, step - 1)].plan, steps[step].plan)} />
      </div>
    </div>
  {/snippet}
</Drawn>

<style>
  .columns {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: start;
    gap: 12px;
  }
  ol {
    padding: 0;
    list-style: none;
  }
  button {
    justify-content: start;
    width: 100%;
    padding-left: 5px;
    border-color: transparent;

    &[aria-current='step'] {
      background: var(--accent-wash);

      & .number {
        background: var(--accent);
        color: var(--on-accent);
      }
    }
  }
  .number {
    width: 18px;
    border-radius: 9px;
    background: var(--hover);
    font-size: 11px;
    line-height: 18px;
  }
  .change {
    padding-bottom: 6px;
    border: 1px solid var(--line);
    border-radius: var(--radius);

    & p {
      margin-bottom: 6px;
      padding: 6px 10px;
      border-bottom: 1px solid var(--line);
      background: var(--panel);
    }
  }
  @container (width < 560px) {
    .columns {
      grid-template-columns: minmax(0, 1fr);
    }
    ol {
      display: flex;
      flex-wrap: wrap;
    }
  }
</style>
