<script lang="ts">
  import { Activity, type Controls } from '../activity.svelte';
  import Dialog from './Dialog.svelte';

  interface Props {
    title: string;
    text: string;
    /** The label of the button that does it. */
    action: string;
    onconfirm: (controls: Controls) => Promise<unknown>;
    onclose: () => void;
  }

  const { title, text, action, onconfirm, onclose }: Props = $props();
  const activity = new Activity();
</script>

<Dialog {title} {activity} onsubmit={() => activity.run(onconfirm)} {onclose}>
  <p>{text}</p>
  {#snippet actions()}<button class="destructive">{action}</button>{/snippet}
</Dialog>
