<!-- @component HyperLogLog sketches of one column at several sizes, each against the exact count. -->
<script lang="ts">
  import { quoteName } from '../../../../sql/names';
  import { formatBytes } from '../../../figures';
  import Drawn from '../Drawn.svelte';
  import { Drawing, type FigureProps } from '../figure.svelte';

  const { workspace, options }: FigureProps = $props();
  const SIZES = [4, 6, 8, 10, 12, 14];
  /** The share by which an estimate at either end of the axis is off. */
  const REACH = 0.6;

  interface Sketch {
    readonly bytes: number;
    readonly estimate: number;
  }

  const drawing = new Drawing(
    () => workspace,
    async (db, signal) => {
      const column = quoteName(options.column);
      const sketches = SIZES.map((size) => `hll_sketch(${column}, ${size})`).map(
        (sketch) => `{bytes: octet_length(${sketch}), estimate: hll_estimate(${sketch})}`,
      );
      const sql = `SELECT count(DISTINCT ${column}) AS exact, [${sketches}] AS sketches FROM ${quoteName(options.table)}`;
      return (await db.rows<{ exact: number; sketches: Sketch[] }>(sql, { signal }))[0];
    },
  );

  const percent = new Intl.NumberFormat('en', {
    style: 'percent',
    maximumFractionDigits: 1,
    signDisplay: 'exceptZero',
  });
  const placeOf = (error: number): string => `${50 + 50 * Math.max(-1, Math.min(1, error / REACH))}%`;
  /** Two standard deviations. */
  const spreadOf = (size: number): number => (2 * 1.04) / Math.sqrt(2 ** size);
</script>

<Drawn {drawing}>
  {#snippet children({ exact, sketches })}
    <p>
      Counted exactly, there are <strong>{exact.toLocaleString('en')}</strong> different values of {options.column}.
    </p>
    <table>
      <thead>
        <tr>
          <th class="wide">Registers</th>
          <th>Size</th>
          <th class="axis"><span>−50%</span><span>exact</span><span>+50%</span></th>
          <th>Estimate</th>
          <th>Error</th>
        </tr>
      </thead>
      <tbody>
        {#each sketches as { bytes, estimate }, index (index)}
          {const [error, spread] = $derived([exact && estimate / exact - 1, spreadOf(SIZES[index])])}
          <tr>
            <td class="wide">{(2 ** SIZES[index]).toLocaleString('en')}</td>
            <td>{formatBytes(bytes)}</td>
            <td class="plot">
              <span class="band" style:inset-inline={placeOf(-spread)}></span>
              <span class="dot" style:left={placeOf(error)}></span>
            </td>
            <td>{estimate.toLocaleString('en')}</td>
            <td><strong>{percent.format(error)}</strong></td>
          </tr>
        {/each}
      </tbody>
    </table>
    <p class="detail">A dot is this sketch's estimate. In theory, 19 of 20 fall within the band.</p>
  {/snippet}
</Drawn>

<style>
  table {
    border-collapse: collapse;
  }
  th,
  td {
    height: 32px;
    padding: 0 6px;
    text-align: right;
    white-space: nowrap;
  }
  th {
    color: var(--muted);
    font-size: 12px;
    font-weight: 500;
  }
  .axis,
  .plot {
    position: relative;
    width: 100%;
  }
  .axis > span {
    position: absolute;
    top: 50%;
    left: 50%;
    font-size: 11px;
    translate: -50% -50%;

    &:first-child {
      left: 8.3%;
    }
    &:last-child {
      left: 91.7%;
    }
  }
  .plot {
    background: linear-gradient(var(--edge) 0 0) center / 1px 100% no-repeat;
  }
  .band {
    position: absolute;
    inset-block: 7px;
    border-radius: 4px;
    background: color-mix(in srgb, var(--accent) 18%, transparent);
  }
  .dot {
    position: absolute;
    top: 50%;
    width: 10px;
    height: 10px;
    border-radius: 50%;
    background: var(--accent);
    translate: -50% -50%;
  }
  @media (prefers-reduced-motion: no-preference) {
    .dot {
      transition: left 0.2s;
    }
  }
  @container (width < 480px) {
    .wide,
    .axis > span:is(:first-child, :last-child) {
      display: none;
    }
  }
</style>
