<script lang="ts">
  import type { Rewrite } from '../curation/steps.svelte';
  import { formatAge, formatMoment } from '../figures';
  import { displayOf } from '../results/display.svelte';
  import ResultsPane from '../results/ResultsPane.svelte';
  import Acceleration from './Acceleration.svelte';
  import PartialNote from './PartialNote.svelte';
  import type { Result } from './query.svelte';
  import type { Tab } from './tab.svelte';

  const { tab, result, onrewrite }: { tab: Tab; result: Result; onrewrite: Rewrite } = $props();
  const { profile, pages, sql } = $derived(result);
  const partial = $derived((['sampled', 'early', 'truncated'] as const).find((why) => profile.partial.includes(why)));
  const name = $derived(tab.sheet.name.replace(/^Query \d+$/, 'result'));
</script>

{#if profile.checkedAt !== undefined}
  <p class="stale" role="note">
    A file's host cannot be reached. This answer is from the file as it was at {formatMoment(profile.checkedAt)}.
  </p>
{/if}
{#if profile.asOf !== undefined}
  <p class="stale" role="note">
    This answer is from a reflection that was {formatAge(Math.max(0, Date.now() - profile.asOf))} old. It has Trino's data
    as of {formatMoment(profile.asOf)}.
  </p>
{/if}
<Acceleration outcomes={profile.reflections} job={result.jobId} />
{#if profile.fields.length > 0}
  <ResultsPane {pages} {sql} {name} {partial} steps={tab.steps} display={displayOf(tab)} {onrewrite}>
    <PartialNote {result} onrerun={(sql, limits) => tab.runPart(sql, limits)} />
  </ResultsPane>
{:else}
  <p class="empty">Done. This statement returns no rows.</p>
{/if}

<style>
  .stale {
    padding: 6px 12px;
    background: var(--warning-wash);
    color: var(--warning);
  }
</style>
