<!-- @component Draws plain rows. Without a height, it fills its parent. -->
<script module lang="ts">
  let drawing = $state.raw<typeof import('./draw')>();
</script>

<script lang="ts">
  import { Cursor, type Handlers } from './cursor.svelte';
  import { KINDS } from './kinds';
  import type { ChartSpec } from './spec';
  import Swatch from './Swatch.svelte';
  import Tooltip from './Tooltip.svelte';

  interface Props extends Handlers {
    spec: ChartSpec;
    height?: number;
    /** It overflows its height rather than leave rows without their names. */
    grows?: boolean;
  }

  const { spec, height, grows = false, onbrush, onpick }: Props = $props();
  const id = $props.id();

  let failed = $state(false);
  import('./draw').then(
    (loaded) => (drawing = loaded),
    () => (failed = true),
  );

  let width = $state(0);
  let room = $state(0);
  const picture = $derived(width > 0 ? drawing?.draw(spec, width, Math.max(room, 90)) : undefined);
  const cursor = new Cursor(
    () => picture,
    () => ({ onbrush, onpick }),
  );
  const rowCount = $derived(picture?.scene[picture.scene.horizontal ? 'x' : 'y'].names.length ?? 0);
  const legend = $derived(picture?.legend ?? []);
  const footnote = $derived(picture?.footnote ?? spec.source);
  const name = $derived(
    `${KINDS[spec.kind].label} chart of ${spec.y.label ?? spec.y.field} by ${spec.x.label ?? spec.x.field}`,
  );

  /** Downloads the chart as it looks now, with its title, legend and source. */
  export async function save(format: 'svg' | 'png', fileName: string): Promise<void> {
    const { saveChart } = await import('./save');
    if (picture) await saveChart(picture, format, fileName);
  }
</script>

<figure aria-label={spec.title || name} style:height={height ? `${height}px` : '100%'}>
  {#if spec.title}<figcaption>{spec.title}</figcaption>{/if}
  {#if legend.length > 0}
    <ul aria-label="Legend">
      {#each legend as entry, index (index)}<li class="clipped"><Swatch {entry} />{entry.label}</li>{/each}
    </ul>
  {/if}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
  <div
    role="application"
    tabindex="0"
    aria-roledescription="chart"
    aria-label={name}
    aria-describedby={id}
    style:cursor={cursor.canBrush ? 'crosshair' : onpick && 'pointer'}
    style:min-height={grows && rowCount > 2 ? `${rowCount * 15 + 60}px` : undefined}
    bind:clientWidth={width}
    bind:clientHeight={room}
    onpointerdown={(event) => cursor.press(event)}
    onpointermove={(event) => cursor.move(event)}
    onpointerup={() => cursor.release()}
    onpointercancel={() => cursor.clear()}
    onpointerleave={({ pointerType }) => pointerType === 'mouse' && cursor.clear()}
    onkeydown={(event) => cursor.key(event)}
    onblur={() => cursor.clear()}
  >
    {#if failed}
      <p class="failure" role="alert">The chart could not be loaded. Reload the page.</p>
    {:else if picture?.emptiness}
      <p>{picture.emptiness}</p>
    {:else if picture}
      <div class="plot" {@attach (element) => element.replaceChildren(picture.svg)}></div>
      {#if cursor.brushed}
        {const [from, to] = $derived(
          cursor.brushed.map((place) => Math.min(picture.pixelOf(place), picture.frame.right)),
        )}
        <div
          class="brush"
          style:inset="{picture.frame.top}px auto auto {from}px"
          style:width="{to - from}px"
          style:height="{picture.frame.bottom - picture.frame.top}px"
        ></div>
      {/if}
      <div role="status">
        {#if cursor.spot}<Tooltip {picture} spot={cursor.spot} />{/if}
      </div>
    {/if}
  </div>
  <p {id} hidden>
    The arrows move from value to value.
    {#if onpick}Enter chooses one.{/if}
    {#if cursor.canBrush}Shift with the arrows marks a range, and Enter takes it.{/if}
  </p>
  {#if footnote}<p class="detail">{footnote}</p>{/if}
</figure>

<style>
  figure {
    display: flex;
    flex-direction: column;
    gap: 6px;
    min-width: 0;
  }
  figcaption {
    font-size: 14px;
    font-weight: 600;
    overflow-wrap: anywhere;
  }
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 2px 14px;
    font-size: 12px;
  }
  li {
    max-width: 280px;
  }
  [role='application'] {
    position: relative;
    display: grid;
    flex: 1;
    min-height: 90px;
    contain: size;
    touch-action: pan-y pinch-zoom;
    user-select: none;
  }
  [role='application'] > * {
    pointer-events: none;
  }
  [role='application'] > p {
    margin: auto;
    color: var(--muted);
  }
  .plot,
  .brush {
    position: absolute;
  }
  .plot {
    inset: 0;
    overflow: hidden;
  }
  .brush {
    border-inline: 1px solid var(--accent);
    background: color-mix(in srgb, var(--accent) 16%, transparent);
  }
</style>
