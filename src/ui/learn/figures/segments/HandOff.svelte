<!-- @component A table's segments after each append, as its write buffer fills and is handed off. -->
<script lang="ts">
  import { Activity } from '../../../activity.svelte';
  import { formatCount } from '../../../figures';
  import Drawn from '../Drawn.svelte';
  import { Drawing, type FigureProps } from '../figure.svelte';
  import { Feed } from './feed.svelte';

  const [SEND_MILLIS, LOOK_MILLIS] = [600, 150];
  /** A hand-off follows an append closely, so watching ends after this many looks. */
  const LOOKS = 60;
  /** A stream stops by itself after this many batches. */
  const STREAMED = 100;

  const { workspace, options }: FigureProps = $props();
  const id = $props.id();

  let round = $state(0);
  let batchesLeft = $state(0);
  let looksLeft = $state(0);
  const [isStreaming, isWatching] = $derived([batchesLeft > 0, looksLeft > 0]);
  const drawing = new Drawing(
    () => workspace,
    (db, signal) => (void round, Feed.start(db, options.table, `stream_${id}`, signal)),
  );
  /** A failure goes with the feed that it came from. */
  const sending = $derived.by(() => (void drawing.value, new Activity()));

  function withFeed(work: (feed: Feed) => Promise<void>): void {
    const feed = drawing.value;
    if (feed && !drawing.isReading) void sending.run(() => work(feed));
  }

  function send(): void {
    looksLeft = LOOKS;
    withFeed((feed) => feed.send());
  }

  function repeat(millis: number, act: () => void): () => void {
    const timer = setInterval(act, millis);
    return () => clearInterval(timer);
  }

  $effect(() => (isStreaming ? repeat(SEND_MILLIS, () => (batchesLeft--, send())) : undefined));
  $effect(() =>
    isWatching
      ? repeat(LOOK_MILLIS, () => {
          looksLeft--;
          if (!sending.running && !sending.failure) withFeed((feed) => feed.look());
        })
      : undefined,
  );
</script>

<div class="controls">
  <button class="primary" onclick={() => (batchesLeft = isStreaming ? 0 : STREAMED)}>
    {isStreaming ? 'Pause the stream' : 'Start the stream'}
  </button>
  <button onclick={send}>Send one batch</button>
  <button onclick={() => round++}>Start over</button>
</div>
<!-- An embed closes its workspace off screen. -->
{#if sending.failure && sending.error?.code !== 'closed'}<p class="failure box" role="alert">{sending.failure}</p>{/if}

<Drawn {drawing}>
  {#snippet children({ moments, batchRows })}
    {const widest = $derived(Math.max(10 * batchRows, moments.at(-1)?.count ?? 0))}
    <table aria-label="The table after each commit">
      <thead class="detail"><tr><td></td><th>Segments</th><th class="count">count(*)</th></tr></thead>
      <tbody>
        {#each moments as { id, segments, count, isHandOff } (id)}
          <tr>
            <th scope="row"><span class={['badge', { good: isHandOff }]}>{isHandOff ? 'Hand-off' : 'Append'}</span></th>
            <td class="segments">
              <div
                role="img"
                aria-label="Segments of {segments.join(', ')} rows"
                style:width="{(100 * count) / widest}%"
              >
                {#each segments as size, place (place)}
                  <span class={{ merged: size > batchRows }} style:flex-grow={size}>
                    {size > batchRows ? size : ''}
                  </span>
                {/each}
              </div>
            </td>
            <td class="count">{count.toLocaleString('en')}</td>
          </tr>
        {/each}
      </tbody>
    </table>
    <p class="detail legend">
      <i></i> In the buffer: one batch of {formatCount(batchRows, 'event')} <i class="merged"></i> Handed off
    </p>
  {/snippet}
</Drawn>

<style>
  table {
    border-spacing: 0 3px;
  }
  th {
    padding-right: 10px;
    font-weight: 400;
    text-align: left;
    white-space: nowrap;
  }
  .segments {
    width: 100%;

    & div {
      display: flex;
      gap: 2px;
    }
  }
  .segments span,
  i {
    flex-basis: 0;
    min-width: 3px;
    height: 22px;
    overflow: hidden;
    border-radius: 3px;
    background: var(--warning-wash);
    font-size: 11px;
    line-height: 22px;
    text-align: center;
    box-shadow: inset 0 0 0 1px var(--warning);

    &.merged {
      background: var(--accent);
      color: var(--on-accent);
      box-shadow: none;
    }
  }
  .count {
    padding: 0 0 0 10px;
    text-align: right;
  }
  i {
    display: inline-block;
    width: 12px;
    height: 12px;
    vertical-align: -2px;

    &.merged {
      margin-left: 12px;
    }
  }
</style>
