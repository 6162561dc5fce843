<!-- @component Builds and downloads a published folder. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Lochan } from '../../client';
  import { originOf, placeOf } from '../../core/places';
  import { Activity } from '../activity.svelte';
  import Progress from '../controls/Progress.svelte';
  import type { Subject } from '../manifest/gather';
  import type { ManifestInput } from '../manifest/schema';
  import Outcome from './Outcome.svelte';
  import type { Order, Published } from './publish';

  interface Props extends Pick<Order, 'confirmHost'> {
    db: Lochan | Promise<Lochan>;
    subject: Subject;
    /** The subject with the URLs of its data, where a link can carry them. */
    linked?: ManifestInput;
  }

  const { db, subject, linked, confirmHost }: Props = $props();
  const urls = $derived((linked?.sources ?? []).flatMap(({ url }) => url));
  const canStay = $derived(!!linked && urls.every((url) => placeOf(url) === originOf(url)));
  const datasets = $derived(new Intl.ListFormat('en').format(new Set(subject.charts?.map(({ dataset }) => dataset))));
  // Readers would download any other format whole.
  let copies = $state(untrack(() => !canStay || urls.some((url) => /\.(?!parquet$)\w+$/i.test(url))));
  let megabytes = $state(20);
  const isValid = $derived(!copies || (megabytes >= 0.01 && megabytes <= 500));

  const activity = new Activity();
  let step = $state('Starting');
  let done = $state.raw<Published>();
  $effect(() => () => activity.cancel());

  const run = (): unknown =>
    activity.run(async (controls) => {
      const { publish } = await import('./publish');
      const data =
        linked && !copies ? { manifest: linked } : { manifest: subject, partBytes: Math.floor(megabytes * 1e6) };
      done = await publish({ ...data, db: await db, confirmHost, onStep: (label) => (step = label) }, controls);
    });
</script>

<section aria-label="Publish">
  <h3>Publish</h3>
  {#if activity.running}
    <Progress {activity} label={step} />
  {:else if done}
    <Outcome {done} />
    <p><button type="button" onclick={() => (done = undefined)}>Publish again…</button></p>
  {:else}
    <p>A folder for any static host, with small reflections that readers fetch in place of the data.</p>
    <p class="choice">
      <label>
        <input type="checkbox" bind:checked={copies} disabled={!canStay} /> Include the data, as sorted Parquet
      </label>
      {#if copies}
        <label>
          in files of at most
          <input
            type="number"
            min="0.01"
            max="500"
            step="any"
            bind:value={megabytes}
            onkeydown={(event) => event.key === 'Enter' && event.preventDefault()}
          /> MB
        </label>
      {/if}
    </p>
    <p class="detail">
      {#if !isValid}A file may have from 0.01 to 500 MB.
      {:else if copies}Readers can get every row and column of {datasets}, whatever the filters. To leave some out,
        chart a view.
      {:else}The data stays at its URLs.{/if}
    </p>
    <p><button type="button" class="primary" disabled={!isValid} onclick={run}>Publish as a folder</button></p>
  {/if}
  {#if activity.failure}<p class="failure box" role="alert">{activity.failure}</p>{/if}
</section>

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    border-top: 1px solid var(--line);
    padding-top: 10px;
  }
  h3 {
    font-size: inherit;
    font-weight: 600;
  }
  .choice,
  label {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px;
  }
  [type='number'] {
    width: 64px;
  }
</style>
