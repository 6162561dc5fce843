<script lang="ts">
  import Trash2 from '@lucide/svelte/icons/trash-2';
  import type { StoredDocument } from '../../client';
  import { savedView, viewLink } from './saved';

  interface Props {
    documents: readonly StoredDocument<unknown>[];
    ondelete: (document: StoredDocument<unknown>) => void;
  }

  const { documents, ondelete }: Props = $props();
</script>

<ul class="cards" aria-label="Saved views">
  {#each documents as document (document)}
    {const view = $derived(savedView(document).value)}
    <li>
      <a href={viewLink(view, document.name)}>
        <strong class="clipped">{document.name}</strong>
        <span class="detail clipped">{view.dataset}</span>
      </a>
      <button class="quiet" aria-label="Delete {document.name}" onclick={() => ondelete(document)}>
        <Trash2 size={14} />
      </button>
    </li>
  {/each}
</ul>
