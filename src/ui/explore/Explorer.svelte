<!-- @component Shows a view with all the means to change it. It keeps nothing: `onchange` is to give it the next view. -->
<script lang="ts">
  import PanelLeft from '@lucide/svelte/icons/panel-left';
  import type { Snippet } from 'svelte';
  import type { MenuItem } from '../controls/menu-item';
  import OpenDialogs from '../controls/OpenDialogs.svelte';
  import { Dialogs } from '../dialogs.svelte';
  import { DropZone } from './bars/drag.svelte';
  import MeasureBar from './bars/MeasureBar.svelte';
  import SplitBar from './bars/SplitBar.svelte';
  import type { Feed } from './feed.svelte';
  import { viewActions } from './field-actions';
  import FieldList from './FieldList.svelte';
  import FilterBar from './filters/FilterBar.svelte';
  import LiveSwitch from './LiveSwitch.svelte';
  import type { Definition, Dimension, Measure } from './model/fields';
  import Notices from './Notices.svelte';
  import Pinboard from './Pinboard.svelte';
  import type { Source } from './queries/source';
  import SplitHints from './SplitHints.svelte';
  import { splitOnlyBy, withMeasure, zoomed } from './state/edits';
  import { fitView, selfContained } from './state/fit';
  import type { View } from './state/view';
  import Toolbar from './Toolbar.svelte';
  import UndoButtons from './UndoButtons.svelte';
  import ViewPanel from './ViewPanel.svelte';

  interface Props {
    feed: Feed;
    /** The feed's. */
    source: Source;
    view: View;
    onchange: (view: View) => void;
    /** The names of the dimensions to offer. The default is all. */
    offers?: readonly string[];
    /** Fields cannot be defined, so nothing is stored. */
    readonly?: boolean;
    notices?: readonly string[];
    onsql?: (sql: string) => void;
    /** At the start and at the end of its top line. */
    heading?: Snippet;
    actions?: Snippet<[view: View]>;
  }

  const {
    feed,
    source,
    view: given,
    onchange,
    offers,
    readonly = false,
    notices = [],
    onsql,
    heading,
    actions,
  }: Props = $props();

  const model = $derived(source.model);
  const fitted = $derived(fitView(given, model));
  const view = $derived(fitted.value);
  const offered = $derived(model.dimensions.filter(({ name }) => offers?.includes(name) ?? true));
  const dialogs = new Dialogs();
  let filterBar: FilterBar;
  /** In a window too narrow to have them always. */
  let showsFields = $state(false);

  function change(next: View): void {
    showsFields = false;
    onchange(selfContained(next, model));
  }

  const use = ({ role, name }: { role: string; name: string }): void =>
    change(role === 'measure' ? withMeasure(view, name) : splitOnlyBy(view, name));
  const zone = new DropZone(({ role }) => role !== 'tile', use);

  const define = (role: Definition['role'], field?: Definition): unknown =>
    dialogs.show(() => import('./FieldDialog.svelte'), {
      feed,
      source,
      role,
      field,
      oncreate: (name) => use({ role, name }),
    });

  function actionsFor(field: Dimension | Measure): MenuItem[] {
    const canFilter = field.role === 'dimension' || view.splits.length + view.pins.length > 0;
    const filter = (): void => {
      showsFields = false;
      filterBar.start(field);
    };
    return [
      ...viewActions(field, view, change),
      ...(canFilter ? [{ label: 'Filter…', run: filter }] : []),
      ...(readonly ? [] : [{ label: 'Edit…', divided: true, run: () => define(field.role, field) }]),
    ];
  }
</script>

<div class="frame">
  <div class={['explorer', 'touchable', { showsFields, pinned: view.pins.length > 0 }]}>
    <div class="top controls">
      <button
        class="quiet drawer"
        aria-label="Dimensions and measures"
        aria-expanded={showsFields}
        onclick={() => (showsFields = !showsFields)}
      >
        <PanelLeft size={16} />
      </button>
      <div class="heading controls">{@render heading?.()}</div>
      <LiveSwitch feeds={[feed]} />
      <UndoButtons value={given} {onchange} />
      {@render actions?.(selfContained(view, model))}
    </div>
    <div class="fields">
      <FieldList
        dimensions={offered}
        measures={model.measures}
        actions={actionsFor}
        oncreate={readonly ? undefined : define}
      />
      {#each readonly ? [] : model.faults as { definition } (definition)}
        <button class="plain troubled" onclick={() => define(definition.role, definition)}>
          <span class="clipped">Mend {definition.label}…</span>
        </button>
      {/each}
    </div>
    <div class="middle">
      <Notices notices={[...notices, ...fitted.notices]} />
      <FilterBar
        bind:this={filterBar}
        sources={[source]}
        {offered}
        filtering={view}
        grouped={[...view.splits.map(({ dimension }) => dimension), ...view.pins]}
        onchange={(next) => change({ ...view, ...next })}
      />
      <SplitBar {view} {model} {offered} onchange={change} />
      <MeasureBar {view} {model} onchange={change} />
      <Toolbar {source} {view} onchange={change} />
      <div class={['picture', zone.classes]} {...zone.attributes}>
        <ViewPanel
          {source}
          {view}
          namesFilters={false}
          onfilter={(filters) => change(zoomed(view, filters, model))}
          onchange={change}
          {onsql}
          ontick={() => feed.refresh()}
        >
          {#if view.splits.length === 0 && offered.length > 0}
            <SplitHints {offered} onchoose={use} />
          {/if}
        </ViewPanel>
      </div>
    </div>
    <div class="pins"><Pinboard {source} {view} {offered} onchange={change} /></div>
  </div>
</div>
<OpenDialogs {dialogs} />

<style>
  .frame {
    height: 100%;
    container-type: inline-size;
  }
  .explorer {
    display: grid;
    grid-template: 'top top top' auto 'fields middle pins' minmax(0, 1fr) / 210px minmax(0, 1fr) 190px;
    height: 100%;
  }
  .pinned {
    grid-template-columns: 210px minmax(0, 1fr) 300px;
  }
  .top {
    grid-area: top;
    padding: 6px 12px 6px 8px;
    border-bottom: 1px solid var(--line);
  }
  .heading {
    flex: 1;
    min-width: 0;
  }
  .drawer {
    display: none;
  }
  .fields {
    grid-area: fields;
    overflow: auto;
    border-right: 1px solid var(--line);
    background: var(--panel);
  }
  .middle {
    display: flex;
    grid-area: middle;
    flex-direction: column;
    overflow: hidden auto;
  }
  .picture {
    display: flex;
    flex: 1;
    min-height: 300px;
  }
  .pins {
    grid-area: pins;
    overflow: auto;
    border-left: 1px solid var(--line);
  }
  @container (max-width: 980px) {
    .explorer {
      grid-template: 'top' auto 'middle' auto 'pins' 1fr / minmax(0, 1fr);
      height: auto;
      min-height: 100%;
    }
    .drawer {
      display: inline-flex;
    }
    .explorer:not(.showsFields) .fields {
      display: none;
    }
    .showsFields {
      grid-template: 'top' auto 'fields' auto 'middle' auto 'pins' 1fr / minmax(0, 1fr);
    }
    .fields {
      max-height: 50dvh;
      border-right: 0;
      border-bottom: 1px solid var(--line);
    }
    .picture {
      --chart-height: 300px;
      --table-height: 70dvh;
      flex: none;
      min-height: 220px;
    }
    .pins {
      overflow: visible;
      border-top: 1px solid var(--line);
      border-left: 0;
    }
  }
</style>
