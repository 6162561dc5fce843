<script lang="ts">
  import { fieldIn, type Model } from '../model/fields';
  import { FORMAT_CHOICES } from '../model/formats';
  import { withMeasure, withoutMeasure } from '../state/edits';
  import type { Shown, View } from '../state/view';
  import AddField from './AddField.svelte';
  import Bar from './Bar.svelte';
  import Chip from './Chip.svelte';
  import { DropZone, type Dragged } from './drag.svelte';
  import Select from './Select.svelte';
  import TextField from './TextField.svelte';

  const { view, model, onchange }: { view: View; model: Model; onchange: (view: View) => void } = $props();

  const isShown = (name: string): boolean => view.measures.some((shown) => shown.name === name);

  /** A dimension brings its usual summary. */
  function measureFor({ role, name }: Dragged): string | undefined {
    const summaries = role === 'dimension' ? model.measures.filter(({ of }) => of === name) : [];
    return role === 'measure' ? name : (summaries.find(({ hidden }) => !hidden) ?? summaries.at(0))?.name;
  }

  const zone = new DropZone(
    (item) => !!measureFor(item),
    (item, index) => onchange(withMeasure(view, measureFor(item) ?? item.name, index)),
  );
</script>

<Bar label="Measure" {zone}>
  <!-- By place, so that a chip stays open while its calculation changes. -->
  {#each view.measures as shown, index (index)}
    {const measure = $derived(fieldIn(model.measures, shown.name))}
    {const put = (next: Shown): void => {
      const rest = next.name === shown.name ? view : withoutMeasure(view, shown.name);
      onchange({ ...rest, measures: view.measures.with(index, next) });
    }}
    <Chip
      label={shown.label ?? measure.label}
      item={{ role: 'measure', name: shown.name }}
      isNext={zone.index === index}
      order={{ index, count: view.measures.length, move: (to) => onchange(withMeasure(view, shown.name, to)) }}
      onremove={view.measures.length > 1 ? () => onchange(withoutMeasure(view, shown.name)) : undefined}
    >
      <Select
        label="Measure"
        choices={model.measures
          .filter(
            (other) =>
              other === measure || (!isShown(other.name) && (!other.hidden || (other.of && other.of === measure.of))),
          )
          .map(({ name, label }) => [name, label])}
        value={shown.name}
        onchange={(name) => put({ name })}
      />
      <Select
        label="Format"
        choices={FORMAT_CHOICES}
        value={shown.format ?? measure.format ?? 'number'}
        onchange={(format) => put({ ...shown, format })}
      />
      <TextField
        label="Label"
        value={shown.label}
        placeholder={measure.label}
        onchange={(label) => put({ ...shown, label })}
      />
    </Chip>
  {/each}
  <AddField
    label="Add a measure"
    fields={model.measures.filter(({ name }) => !isShown(name))}
    onchoose={({ name }) => onchange(withMeasure(view, name))}
  />
</Bar>
