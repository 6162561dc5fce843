<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { Activity } from '../activity.svelte';
  import Progress from '../controls/Progress.svelte';
  import { getWorkbench } from '../workbench.svelte';
  import { STOPS, type TourState } from './tour';

  const { tour }: { tour: TourState } = $props();
  const workbench = getWorkbench();
  const activity = new Activity();

  const { title, text, action, act } = $derived(STOPS[tour.step]);

  function end(): void {
    activity.cancel();
    workbench.tour = undefined;
  }

  function advance(): void {
    if (!act) return end();
    if (activity.running) return;
    void activity.run(async (controls) => {
      const learnt = await act(workbench, controls);
      if (workbench.tour) workbench.tour = { ...workbench.tour, ...learnt, step: workbench.tour.step + 1 };
    });
  }
</script>

<section aria-label="Tour">
  <div class="words" aria-live="polite">
    <h2>
      {#if act}<span class="count">{tour.step + 1} of {STOPS.length - 1}</span>{/if}
      {title}
    </h2>
    <p>{text(tour)}</p>
    {#if activity.failure}
      <p class="failure" role="alert">{activity.failure}</p>
    {/if}
  </div>
  {#if activity.running}<div class="waiting"><Progress {activity} label="Working" /></div>{/if}
  <button class="primary" aria-disabled={activity.running} onclick={advance} {@attach (button) => button.focus()}>
    {action ?? 'Finish'}
  </button>
  {#if act}<button class="quiet" aria-label="End the tour" onclick={end}><X size={15} /></button>{/if}
</section>

<style>
  section {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: end;
    gap: 6px 10px;
    padding: 10px 12px 10px 16px;
    border-bottom: 1px solid var(--line);
    background: var(--accent-wash);
  }
  .words {
    flex: 1 1 300px;
  }
  h2 {
    font-size: 13px;
    font-weight: 600;
  }
  .count {
    margin-right: 6px;
    color: var(--accent);
  }
  .waiting {
    flex: 0 1 260px;
    min-width: 0;
  }
</style>
