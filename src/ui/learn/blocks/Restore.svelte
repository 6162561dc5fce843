<!-- @component Puts the teacher's text back. It shows once there is an edit to undo. -->
<script lang="ts">
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import type { Editable } from '../format/lesson';
  import { getSession } from '../session.svelte';

  const { parts, onrestore }: { parts: readonly Editable[]; onrestore?: () => void } = $props();
  const { notebook } = getSession();

  function restore(): void {
    for (const part of parts) notebook.write(part, part.text);
    onrestore?.();
  }
</script>

{#if parts.some((part) => notebook.isEdited(part))}
  <button class="quiet" onclick={restore}><Undo2 size={13} />Restore</button>
{/if}
