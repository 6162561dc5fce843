<script lang="ts">
  import type { Lochan } from '../../client';
  import { idOf } from '../dashboards/dashboard';
  import Dashboard from '../dashboards/Dashboard.svelte';
  import type { Embed, Loaded } from './embed.svelte';
  import type { SubjectOf } from './options';

  const { embed, db, loaded, subject }: { embed: Embed; db: Lochan; loaded: Loaded; subject: SubjectOf<'dashboard'> } =
    $props();
  const { tiles } = $derived(subject);
  const views = $derived(new Map(tiles.map((tile) => [idOf(tile), tile.shows])));
</script>

<div>
  <Dashboard
    {db}
    {tiles}
    {views}
    shared={subject.shared}
    offers={loaded.options.dimensions}
    onfilter={(shared) => embed.change({ ...subject, shared })}
  >
    {#snippet heading()}<h2 class="clipped">{subject.name}</h2>{/snippet}
  </Dashboard>
</div>

<style>
  h2 {
    font-size: 15px;
  }
</style>
