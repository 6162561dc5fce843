<script lang="ts">
  import { untrack } from 'svelte';
  import type { Lochan } from '../../client';
  import { Activity } from '../activity.svelte';
  import Dialog from '../controls/Dialog.svelte';
  import { addTile, DASHBOARD_KIND } from '../dashboards/stored';
  import { DocumentList } from '../documents.svelte';
  import { VIEW_KIND } from './saved';
  import type { View } from './state/view';

  interface Props {
    db: Lochan;
    view: View;
    datasetId: string;
    suggestion: string;
    onsaved: (name: string) => void;
    onclose: () => void;
  }

  const { db, view, datasetId, suggestion, onsaved, onclose }: Props = $props();
  const id = $props.id();

  const activity = new Activity();
  const [views, dashboards] = [VIEW_KIND, DASHBOARD_KIND].map((kind) => new DocumentList(Promise.resolve(db), kind));
  let name = $state(untrack(() => suggestion));
  let dashboard = $state('');
  const existing = $derived(
    views.all.find((one) => one.dataset?.id === datasetId && one.name.toLowerCase() === name.trim().toLowerCase()),
  );

  const save = (): Promise<boolean> =>
    activity.run(async () => {
      const saved = await db.documents.put({
        kind: VIEW_KIND,
        name: name.trim(),
        dataset: { id: datasetId },
        value: view,
        revision: existing?.revision ?? 0,
      });
      if (dashboard.trim()) await addTile(db, dashboard.trim(), { dataset: datasetId, view: saved.name });
      onsaved(saved.name);
    });
</script>

<Dialog title="Save this view" {activity} onsubmit={save} {onclose}>
  <label class="field">Name<input type="text" required maxlength="200" bind:value={name} /></label>
  <label class="field">
    Dashboard<input
      type="text"
      list={id}
      maxlength="200"
      placeholder="Optional: choose one, or name a new one"
      bind:value={dashboard}
    />
  </label>
  <datalist {id}>
    {#each dashboards.all as { name } (name)}<option value={name}></option>{/each}
  </datalist>
  {#if existing}<p class="detail">
      This replaces the saved view of that name, on dashboards too. Change the name to keep both.
    </p>{/if}
  {#snippet actions()}<button class="primary">{existing ? 'Replace' : 'Save'}</button>{/snippet}
</Dialog>
