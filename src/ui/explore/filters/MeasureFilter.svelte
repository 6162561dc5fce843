<script lang="ts">
  import { untrack } from 'svelte';
  import Select from '../bars/Select.svelte';
  import type { Measure, Model } from '../model/fields';
  import type { FilterOf } from '../state/view';
  import { labelOf } from '../state/wording';

  interface Props {
    measure: Measure;
    model: Model;
    grouped: readonly string[];
    filter?: FilterOf<'measure'>;
    onapply: (filter: FilterOf<'measure'>) => void;
  }

  const { measure, model, grouped, filter, onapply }: Props = $props();
  const OPS = [
    ['>=', 'at least'],
    ['>', 'over'],
    ['<=', 'at most'],
    ['<', 'under'],
    ['=', 'exactly'],
    ['<>', 'not'],
  ] as const;

  let { dimension, op, value } = $state(
    untrack(() => ({ dimension: grouped[0], op: '>=', value: undefined, ...filter }) as const),
  );

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (typeof value === 'number') onapply({ kind: 'measure', dimension, measure: measure.name, op, value });
  }
</script>

<form onsubmit={submit}>
  <Select
    label="Keep each"
    choices={[...new Set([...grouped, dimension])].map((name) => [name, labelOf(model.dimensions, name)])}
    value={dimension}
    onchange={(name) => (dimension = name)}
  />
  <div class="field">
    <span>Where this is</span>
    <div class="controls">
      <Select bare label="Test" choices={OPS} value={op} onchange={(next) => (op = next)} />
      <input type="number" step="any" required aria-label="Amount" data-first bind:value />
    </div>
  </div>
  <p class="detail">Totals still count the rows of the groups that this hides.</p>
  <button class="primary">Apply</button>
</form>

<style>
  form {
    display: grid;
    gap: 10px;
  }
</style>
