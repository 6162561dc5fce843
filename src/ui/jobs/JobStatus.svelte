<script lang="ts">
  import type { Status } from './queries';

  const { status }: { status: Status } = $props();

  const LOOKS: Record<Status, readonly [words: string, tone?: string]> = {
    QUEUED: ['Queued', 'warning'],
    METADATA_RETRIEVAL: ['Checking sources', 'good'],
    PLANNING: ['Planning', 'good'],
    RUNNING: ['Running', 'good'],
    CANCELLATION_REQUESTED: ['Cancelling', 'warning'],
    COMPLETED: ['Completed'],
    FAILED: ['Failed', 'bad'],
    CANCELED: ['Cancelled', 'warning'],
  };
  const [words, tone] = $derived(LOOKS[status]);
</script>

<span class={['badge', tone]}>{words}</span>
