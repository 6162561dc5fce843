<script lang="ts">
  import { onMount } from 'svelte';
  import { Activity } from '../../activity.svelte';
  import Dialog from '../../controls/Dialog.svelte';
  import { download } from '../../download';
  import { formatCount } from '../../figures';
  import Grid from '../../grid/Grid.svelte';
  import { Pages } from '../../grid/pages.svelte';
  import { rowsBehind, type Place } from '../queries/cells';
  import { spelledOut, type Sql } from '../queries/statement';
  import type { Sheet } from './sheet';

  interface Props {
    sheet: Sheet;
    place: Place;
    onsql?: (sql: string) => void;
    onclose: () => void;
  }

  const { sheet, place, onsql, onclose }: Props = $props();
  const MOST_ROWS = 10_000;

  const { source } = $derived(sheet.answer.inquiry);
  const sql = $derived(rowsBehind(sheet.answer, place));
  const activity = new Activity();
  let pages = $state.raw<Pages>();

  onMount(() => {
    void activity.run(async ({ signal }) => {
      const limited: Sql = (bind) => `${sql(bind)}\nLIMIT ${MOST_ROWS}`;
      const job = source.db.submit(...source.request(limited, signal));
      pages = await Pages.open(job, await job.profile());
    });
    return () => pages?.release();
  });

  const save = (): Promise<boolean> =>
    activity.run(async ({ signal }) => {
      const [text, options] = source.request(sql, signal);
      await download({
        ...(await source.db.export(text, { ...options, format: 'csv', spreadsheet: true })),
        name: 'rows.csv',
      });
    });
</script>

<Dialog title="Rows: {sheet.placeText(place)}" wide {activity} {onclose}>
  <div class="controls">
    <p class="detail">
      {#if pages}{pages.rowCount === MOST_ROWS ? 'The first ' : ''}{formatCount(pages.rowCount, 'row')}{/if}
    </p>
    {#if onsql}<button type="button" onclick={() => onsql(spelledOut(sql))}>Open in the editor</button>{/if}
    <button type="button" onclick={save}>Download all</button>
  </div>
  <div class="rows">
    {#if pages}<Grid {pages} />{/if}
  </div>
</Dialog>

<style>
  p {
    flex: 1;
  }
  .rows {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    height: 52dvh;
    border: 1px solid var(--line);
  }
</style>
