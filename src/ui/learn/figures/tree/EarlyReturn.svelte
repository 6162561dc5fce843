<!-- @component The answer from most of a table's segments, and how far it is from the whole one. -->
<script lang="ts">
  import type { Lochan } from '../../../../client';
  import { colorOf } from '../../../charts/colors';
  import { formatCount, formatDuration } from '../../../figures';
  import Drawn from '../Drawn.svelte';
  import { Drawing, type FigureProps } from '../figure.svelte';
  import { compareAnswers } from './errors';
  import { runTree } from './run';

  const LINES_SHOWN = 24;
  /** Bars are drawn against this error, unless one is greater. */
  const USUAL_ERROR = 0.1;
  const signed = new Intl.NumberFormat('en', { style: 'percent', signDisplay: 'exceptZero', minimumFractionDigits: 1 });

  const { workspace, options, sql }: FigureProps = $props();

  let percent = $derived(Number(options.percent));
  const drawing = new Drawing(() => workspace, read);

  async function read(db: Lochan, signal: AbortSignal) {
    const [text, slowLeaf] = [sql, { leaf: Number(options.slow) - 1, delayMillis: 1000 }];
    const run = await runTree(db, text, { minScanFraction: percent / 100, slowLeaf, signal });
    const [{ fields, scannedFraction = 1 }, early, whole] = await Promise.all([
      run.job.profile(),
      db.rows('FROM sys.result', { over: run.job, signal }),
      db.rows(text, { signal }),
    ]);
    const leaves = new Map(run.nodes.flatMap(({ task }) => task.segments.map((number) => [number, task.leaf])));
    return {
      run,
      leaves,
      wanted: Math.round(leaves.size / scannedFraction),
      lines: compareAnswers(fields, whole, early),
    };
  }

  const shown = (value: unknown): string => (value === null ? 'NULL' : (value as number | string).toLocaleString('en'));
</script>

<div class="controls">
  <label>
    Return after
    <input
      type="range"
      aria-label="Share of segments"
      aria-valuetext="{percent}%"
      min="50"
      max="100"
      bind:value={percent}
    />
    <strong aria-hidden="true">{percent}%</strong> of the segments
  </label>
</div>

<Drawn {drawing}>
  {#snippet children({ run, leaves, wanted, lines })}
    {const isEarly = $derived(leaves.size < wanted)}
    {const reach = $derived(lines.reduce((most, { error = 0 }) => Math.max(most, Math.abs(error)), USUAL_ERROR))}
    <div class="segments" role="img" aria-label="Each segment, in the colour of the leaf that scanned it">
      {#each { length: run.segmentCount }, place (place)}
        {const leaf = $derived(leaves.get(place + 1))}
        <i class={{ missed: leaf === undefined }} style:--color={colorOf(leaf ?? 0)}></i>
      {/each}
    </div>
    <p role="status">
      <strong>{leaves.size} of {formatCount(wanted, 'segment')}</strong> in {formatDuration(run.millis)}
      <span class={['badge', isEarly ? 'warning' : 'good']}>{isEarly ? 'Partial' : 'Whole'}</span>
      {#if wanted < run.segmentCount}<span class="detail">
          The filter rules out {run.segmentCount - wanted} more.
        </span>{/if}
    </p>
    <table class="listing" aria-label="The error">
      <thead>
        <tr>
          <td></td>
          <th class="number">Whole</th>
          <th class="number">Early</th>
          <th class="number">Error</th>
          <td class="bars"></td>
        </tr>
      </thead>
      <tbody>
        {#each lines.slice(0, LINES_SHOWN) as { label, whole, early, error }, index (index)}
          <tr>
            <th scope="row">{label}</th>
            <td class="number">{shown(whole)}</td>
            <td class={['number', { troubled: early === undefined }]}>
              {early === undefined ? 'missing' : shown(early)}
            </td>
            <td class="number">{error === undefined ? '' : signed.format(error)}</td>
            <td class="bars">
              <b style:width="{100 * (early === undefined ? 1 : Math.abs(error ?? 0) / reach)}%"></b>
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
    {#if lines.length === 0}<p class="detail">To see an error, end the query's columns with a number.</p>{/if}
    {#if lines.length > LINES_SHOWN}<p class="detail">
        The first {LINES_SHOWN} of {lines.length} values are shown.
      </p>{/if}
  {/snippet}
</Drawn>

<style>
  label {
    flex-wrap: wrap;
  }
  .segments {
    display: flex;
    gap: min(2px, 0.4%);
  }
  i {
    flex: 1;
    height: 28px;
    border-radius: 2px;
    background: color-mix(in srgb, var(--color) 70%, var(--surface));
  }
  .missed {
    background: none;
    outline: 1.5px dashed var(--danger);
    outline-offset: -1.5px;
  }
  .badge {
    margin-left: 6px;
  }
  table.listing :is(th, td) {
    padding-block: 4px;
    overflow-wrap: anywhere;
  }
  .bars {
    width: 32%;
  }
  b {
    display: block;
    height: 10px;
    border-radius: 2px;
    background: var(--danger);
  }
  @container (width < 560px) {
    .bars {
      display: none;
    }
  }
</style>
