<!-- @component A plan's fragments in the order in which they run, and the exchanges between them. -->
<script lang="ts">
  import { colorOf } from '../../../charts/colors';
  import Drawn from '../Drawn.svelte';
  import type { FigureProps } from '../figure.svelte';
  import { drawQuery } from './inspection';
  import PlanText from './PlanText.svelte';

  const EXCHANGES = {
    gather: ['Gather', 'all rows go to one leaf'],
    broadcast: ['Broadcast', 'every leaf gets all rows'],
    hash: ['Hash', "a row's key decides its leaf"],
  };
  /** From one leaf's mark to the next, and the height of an exchange. */
  const [STEP, HEIGHT] = [26, 44];

  const { workspace, sql }: FigureProps = $props();
  const drawing = drawQuery(() => ({ workspace, sql }));

  const upTo = (count: number): number[] => [...Array(count).keys()];
  const xOf = (leaf: number): number => 21 + STEP * leaf;
</script>

<Drawn {drawing}>
  {#snippet children({ fragments })}
    <ol aria-label="Fragments">
      {#each fragments as { plan, leafCount, sends }, place (place)}
        <li>
          <div class="fragment">
            <div class="heading">
              {#each upTo(leafCount) as leaf (leaf)}
                <span class="leaf" style:--color={colorOf(leaf)} aria-hidden="true">{leaf + 1}</span>
              {/each}
              <p>
                <strong>Fragment {place + 1}</strong>
                <span class="detail">on {leafCount === 1 ? 'one leaf' : `${leafCount} leaves`}</span>
              </p>
            </div>
            <PlanText lines={plan.split('\n').map((text) => ({ text }))} />
          </div>
          {#if sends}
            {const takers = $derived(sends.exchange === 'gather' ? 1 : fragments[sends.to].leafCount)}
            {const [name, meaning] = $derived(EXCHANGES[sends.exchange])}
            <div class="exchange">
              <svg width={xOf(Math.max(leafCount, takers))} height={HEIGHT} aria-hidden="true">
                {#each upTo(leafCount) as from (from)}
                  {#each upTo(takers) as to (to)}
                    <path
                      d="M{xOf(from)},0 C{xOf(from)},{HEIGHT / 2} {xOf(to)},{HEIGHT / 2} {xOf(to)},{HEIGHT}"
                      stroke={colorOf(from)}
                    />
                  {/each}
                {/each}
              </svg>
              <p><strong>{name}</strong> to fragment {sends.to + 1}: {meaning}</p>
            </div>
          {/if}
        </li>
      {/each}
    </ol>
  {/snippet}
</Drawn>

<style>
  ol {
    padding: 0;
    list-style: none;
  }
  .fragment {
    overflow: hidden;
    padding-bottom: 6px;
    border: 1px solid var(--edge);
    border-radius: var(--radius);
  }
  .heading {
    display: flex;
    align-items: center;
    gap: 6px;
    margin-bottom: 6px;
    padding: 6px 10px;
    background: var(--panel);
  }
  .leaf {
    flex: none;
    width: 20px;
    border-radius: 50%;
    background: color-mix(in srgb, var(--color) 28%, var(--surface));
    font-size: 11px;
    line-height: 20px;
    text-align: center;
    box-shadow: inset 0 0 0 1px var(--color);
  }
  .exchange {
    display: flex;
    align-items: center;
  }
  path {
    fill: none;
    stroke-width: 1.5;
  }
</style>
