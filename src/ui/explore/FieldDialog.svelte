<!-- @component Makes or changes a dimension or a measure, and saves it with the dataset. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { Activity } from '../activity.svelte';
  import Dialog from '../controls/Dialog.svelte';
  import { freeName } from '../names';
  import Select from './bars/Select.svelte';
  import type { Feed } from './feed.svelte';
  import { isSameField, named, type Definition } from './model/fields';
  import { FORMAT_CHOICES } from './model/formats';
  import { checkDimension, checkMeasure } from './model/load';
  import { inPhrase, percentile, ratioFormula, SUMMARIES } from './model/summaries';
  import type { Source } from './queries/source';

  interface Props {
    feed: Feed;
    source: Source;
    role: Definition['role'];
    /** Without one, it makes a new one. */
    field?: Definition;
    oncreate?: (name: string) => void;
    onclose: () => void;
  }

  const { feed, source, role, field, oncreate, onclose }: Props = $props();
  const { db, model } = untrack(() => source);
  const given = untrack(() => field);
  const RECIPES: [string, string][] = [
    ...Object.entries(SUMMARIES).flatMap(([id, { title }]): [string, string][] => [
      id === 'p95' ? ['percentile', 'Percentile'] : [id, title],
    ]),
    ['ratio', 'Ratio of two measures'],
    ['formula', 'Formula'],
  ];

  const activity = new Activity();
  let recipe = $state(given || untrack(() => role) === 'dimension' ? 'formula' : 'sum');
  let percent = $state(90);
  const picks = $state({
    of: '',
    top: (model.measures.filter(({ hidden }) => !hidden).at(1) ?? model.measures[0]).name,
    bottom: model.measures[0].name,
  });
  let typed = $state({ label: given?.label ?? '', formula: given?.formula ?? '' });
  let format = $state(given?.format ?? 'number');
  let isListed = $state(!given?.hidden);

  const summary = $derived(recipe === 'percentile' ? percentile(percent) : SUMMARIES[recipe]);
  const inputs = $derived(
    model.dimensions.filter(({ kind, isList }) => !isList && (kind === 'number' || summary?.takesText)),
  );
  const input = $derived(named(inputs, picks.of) ?? inputs.at(0));
  const made = $derived.by(() => {
    const [top, bottom] = [picks.top, picks.bottom].map((name) => named(model.measures, name));
    if (recipe === 'ratio' && top && bottom)
      return { label: `${top.label} per ${inPhrase(bottom.label)}`, formula: ratioFormula(top.sql, bottom.sql) };
    return summary && input && { label: summary.label(inPhrase(input.label)), formula: summary.formula(input.sql) };
  });
  const isSaved = $derived(!!given && !!feed.dataset?.definitions.some((other) => isSameField(other, given)));
  const choicesOf = (fields: readonly Definition[]): [string, string][] =>
    fields.map(({ name, label }) => [name, label]);

  const save = (): Promise<boolean> =>
    activity.run(async () => {
      const label = typed.label.trim() || (made?.label ?? typed.formula);
      const name =
        given?.name ??
        freeName(
          label,
          [...model.dimensions, ...model.measures, ...model.definitions].map((one) => one.name),
        );
      const definition: Definition = {
        role,
        name,
        label,
        formula: made?.formula ?? typed.formula,
        hidden: !isListed,
        format: role === 'measure' ? format : undefined,
      };
      await (role === 'measure' ? checkMeasure : checkDimension)(db, model.path, definition);
      await feed.redefine(definition, definition);
      if (!given) oncreate?.(name);
    });

  async function forget(definition: Definition): Promise<void> {
    if (await activity.run(() => feed.redefine(definition))) onclose();
  }
</script>

<Dialog title={given ? `Edit ${given.label}` : `New ${role}`} {activity} onsubmit={save} {onclose}>
  <label class="field">
    Name<input type="text" maxlength="200" placeholder={made?.label} required={!made} bind:value={typed.label} />
  </label>
  {#if role === 'measure'}
    <Select
      label="Calculation"
      choices={RECIPES}
      value={recipe}
      onchange={(next) => ([typed, recipe] = [{ ...typed, formula: made?.formula ?? typed.formula }, next])}
    />
  {/if}
  {#if recipe === 'percentile'}
    <label class="field">
      Percent<input type="number" min="0" max="100" step="any" required bind:value={percent} />
    </label>
  {/if}
  {#if recipe === 'ratio'}
    <Select
      label="Divide"
      choices={choicesOf(model.measures)}
      value={picks.top}
      onchange={(name) => (picks.top = name)}
    />
    <Select
      label="By"
      choices={choicesOf(model.measures)}
      value={picks.bottom}
      onchange={(name) => (picks.bottom = name)}
    />
  {:else if made}
    <Select label="Of" choices={choicesOf(inputs)} value={input?.name} onchange={(name = '') => (picks.of = name)} />
  {:else}
    <label class="field">
      Formula
      <textarea
        class="code"
        rows="3"
        maxlength="2000"
        required
        spellcheck="false"
        placeholder={role === 'measure' ? 'sum(price * quantity)' : 'upper(country)'}
        bind:value={typed.formula}></textarea>
    </label>
    <p class="field detail">
      <span>Columns</span>{feed.dataset?.columns
        .slice(0, 60)
        .map(({ name }) => name)
        .join(', ')}
    </p>
  {/if}
  {#if role === 'measure'}<Select
      label="Format"
      choices={FORMAT_CHOICES}
      value={format}
      onchange={(next) => (format = next)}
    />{/if}
  {#if given}<label class="tick">
      <input type="checkbox" bind:checked={isListed} />Show in the list of {role}s
    </label>{/if}
  {#snippet actions()}
    {#if given && isSaved}<button type="button" onclick={() => forget(given)}>Remove definition</button>{/if}
    <button class="primary">Save</button>
  {/snippet}
</Dialog>
