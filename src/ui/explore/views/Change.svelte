<!-- @component How a number differs from that of the earlier period. Whether that is good is not for us to say. -->
<script lang="ts">
  import { formatAmount, formatChange } from '../model/formats';
  import type { Place } from '../queries/cells';
  import type { Figure, Sheet } from './sheet';

  const { sheet, place, figure }: { sheet: Sheet; place: Place; figure: Figure } = $props();
  const change = $derived(sheet.change(place, figure));
</script>

<span
  class={{ up: Number(change) > 0, down: Number(change) < 0 }}
  title="Was {formatAmount(sheet.earlier(place, figure), figure.format)}"
>
  {formatChange(change)}
</span>

<style>
  span {
    color: var(--muted);
    white-space: nowrap;
  }
  .up {
    color: var(--accent);
  }
  .down {
    color: var(--literal);
  }
</style>
