<!-- @component The dimensions and measures to drag from. Each also has a menu of all that dragging does. -->
<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { stepFocus } from '../controls/focus';
  import Menu from '../controls/Menu.svelte';
  import type { MenuItem } from '../controls/menu-item';
  import { search } from '../search';
  import { draggable } from './bars/drag.svelte';
  import FieldIcon from './bars/FieldIcon.svelte';
  import type { Definition, Dimension, Measure } from './model/fields';

  interface Props {
    dimensions: readonly Dimension[];
    measures: readonly Measure[];
    actions: (field: Dimension | Measure) => MenuItem[];
    oncreate?: (role: Definition['role']) => void;
  }

  const { dimensions, measures, actions, oncreate }: Props = $props();
  const MOST_LISTED = 100;

  let words = $state('');
  const showsAll = $state({ dimension: false, measure: false });

  const groups = $derived([
    { role: 'dimension', label: 'Dimensions', fields: dimensions },
    { role: 'measure', label: 'Measures', fields: measures },
  ] as const);
</script>

<div class="fields">
  <input type="search" aria-label="Search dimensions and measures" placeholder="Search" bind:value={words} />
  {#each groups as { role, label, fields } (role)}
    {const found = $derived(
      words.trim()
        ? search<Dimension | Measure>(fields, words, ({ label }) => [label])
        : fields.filter(({ hidden }) => showsAll[role] || !hidden),
    )}
    <div class="controls">
      <h3 class="caption">{label}</h3>
      {#if oncreate}<button class="quiet" aria-label="New {role}" title="New {role}" onclick={() => oncreate(role)}>
          <Plus size={14} />
        </button>{/if}
    </div>
    <!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
    <ul
      aria-label={label}
      onkeydown={(event) => stepFocus(event, [...event.currentTarget.querySelectorAll<HTMLElement>('li > button')])}
    >
      {#each found.slice(0, MOST_LISTED) as field, index (field.name)}
        <li class={{ spare: field.hidden }} {...draggable({ role, name: field.name })}>
          <Menu label={field.label} items={actions(field)} tabindex={index ? -1 : 0}>
            <FieldIcon {field} /><span class="clipped" title={field.formula}>{field.label}</span>
          </Menu>
        </li>
      {:else}
        <li class="detail">None found</li>
      {/each}
    </ul>
    {#if found.length > MOST_LISTED}
      <p class="detail">Search to find the other {found.length - MOST_LISTED}.</p>
    {/if}
    {#if !words.trim() && fields.some(({ hidden }) => hidden)}
      <button class="quiet all" onclick={() => (showsAll[role] = !showsAll[role])}>
        {showsAll[role] ? 'Fewer' : 'More'}
        {label.toLowerCase()}
      </button>
    {/if}
  {/each}
</div>

<style>
  .fields {
    padding: 8px 8px 16px;
  }
  input {
    width: 100%;
  }
  .controls {
    justify-content: space-between;
    min-height: 24px;
    margin: 12px 0 2px 8px;
  }
  .detail {
    padding: 2px 8px;
  }
  li > :global(button.quiet) {
    display: flex;
    justify-content: start;
    gap: 8px;
    width: 100%;
    padding: 4px 8px;
    color: var(--text);
    outline-offset: -2px;
    cursor: grab;
  }
  .spare > :global(button.quiet) {
    color: var(--muted);
  }
  button.all {
    padding: 0 8px;
    font-size: 12px;
  }
</style>
