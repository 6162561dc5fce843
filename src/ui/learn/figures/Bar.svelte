<!-- @component A labelled bar, of one part or of several in a row. -->
<script lang="ts">
  interface Props {
    label: string;
    parts: readonly { readonly size: number; readonly color?: string }[];
    /** The size that fills the width. */
    scale: number;
    text: string;
  }

  const { label, parts, scale, text }: Props = $props();
</script>

<div class="bar">
  <span class="clipped">{label}</span>
  <span class="track">
    {#each parts as { size, color = 'var(--accent)' }, index (index)}
      <span style:width="{(100 * size) / (scale || 1)}%" style:background={color}></span>
    {/each}
  </span>
  <strong>{text}</strong>
</div>

<style>
  .bar {
    display: grid;
    grid-template-columns: var(--label, 130px) minmax(0, 1fr) 90px;
    align-items: center;
    gap: 10px;
  }
  .track {
    display: flex;
    gap: 1px;
    height: 16px;

    & > span {
      min-width: 2px;
      border-radius: 3px;
    }
  }
  strong {
    font-weight: 600;
    text-align: right;
  }
  @media (prefers-reduced-motion: no-preference) {
    .track > span {
      transition: width 0.15s;
    }
  }
  @container (width < 440px) {
    .bar {
      grid-template-columns: minmax(0, 1fr) auto;
      gap: 2px;
    }
    .track {
      grid-area: 2 / span 2;
      height: 10px;
    }
  }
</style>
