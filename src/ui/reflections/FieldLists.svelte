<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Column } from '../catalog/items';
  import { asDimension, asMeasure, isComparable, isNested } from './columns';
  import { listFields, type Layout } from './layout';
  import { summarize } from './wording';

  type Role = 'dimensions' | 'measures';

  interface Props {
    columns: readonly Column[];
    layout: Layout;
    isSuggested: boolean;
  }

  /** More unused columns than this are chosen from the lists' menus. */
  const MOST_OFFERED = 40;
  const ROLES = [
    ['dimensions', 'Dimensions', 'dimension'],
    ['measures', 'Measures', 'measure'],
  ] as const;

  let { columns, isSuggested, layout = $bindable() }: Props = $props();

  const freeFor = (role: Role): Column[] =>
    columns.filter(
      (column) =>
        (role === 'measures' ? !isNested(column) : isComparable(column)) &&
        !layout[role].some((field) => field.column === column.name),
    );
  const unused = $derived(
    freeFor('dimensions').filter(({ name }) => !layout.measures.some(({ column }) => column === name)),
  );
  let dragged = $state<string>();

  function add(role: Role, name: string | undefined): void {
    const column = freeFor(role).find((free) => free.name === name);
    if (column && role === 'dimensions') layout.dimensions.push(asDimension(column));
    else if (column) layout.measures.push(asMeasure(column));
  }
</script>

{#if layout.type === 'RAW'}
  {const lists = $derived(listFields(layout))}
  <p class="raw">
    <span class="caption">{isSuggested ? 'Suggested' : 'Columns'}</span>
    {summarize(
      layout.display.length === columns.length ? { ...lists, display_columns: 'All columns,' } : lists,
    ).replace(/,$/, '')}
  </p>
{:else}
  <div class="roles">
    {#each ROLES as [role, label, noun] (role)}
      <div
        class={['role', { wanted: dragged !== undefined }]}
        role="group"
        aria-label={label}
        ondragover={(event) => dragged !== undefined && event.preventDefault()}
        ondrop={(event) => (event.preventDefault(), add(role, dragged), (dragged = undefined))}
      >
        <h4 class="caption">{isSuggested ? `Suggested ${role}` : label}</h4>
        <ul>
          {#each layout[role] as field, index (index)}
            <li>
              {field.column}
              {#if 'grain' in field && field.grain}<span class="detail">by {field.grain}</span>{/if}
              <button
                class="quiet"
                aria-label="Remove {noun} {field.column}"
                onclick={() => layout[role].splice(index, 1)}
              >
                <X size={12} />
              </button>
            </li>
          {/each}
        </ul>
        <select
          aria-label="Add a {noun}"
          onchange={({ currentTarget }) => (add(role, currentTarget.value), (currentTarget.value = ''))}
        >
          <option value="">Add a {noun}…</option>
          {#each freeFor(role) as { name } (name)}<option>{name}</option>{/each}
        </select>
      </div>
    {/each}
  </div>
  {#if unused.length > 0}
    <div class="unused">
      <span class="detail">Drag into a list:</span>
      <ul aria-label="Other columns">
        {#each unused.slice(0, MOST_OFFERED) as { name } (name)}
          <li draggable="true" ondragstart={() => (dragged = name)} ondragend={() => (dragged = undefined)}>{name}</li>
        {/each}
      </ul>
    </div>
  {/if}
{/if}

<style>
  .raw {
    display: grid;
    overflow-wrap: anywhere;
  }
  .roles {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(240px, 1fr));
    gap: 10px;
  }
  .role {
    display: grid;
    grid-template-rows: auto 1fr auto;
    justify-items: start;
    gap: 8px;
    padding: 10px;
    border: 1px dashed transparent;
    border-radius: var(--radius);
    background: var(--panel);
  }
  .wanted {
    border-color: var(--accent);
  }
  select {
    max-width: 100%;
  }
  ul,
  .unused {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 6px;
  }
  li {
    display: flex;
    align-items: center;
    gap: 4px;
    min-height: 26px;
    padding-left: 8px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
    overflow-wrap: anywhere;

    &[draggable] {
      padding-right: 8px;
      cursor: grab;
    }
  }
  button {
    width: 24px;
  }
</style>
