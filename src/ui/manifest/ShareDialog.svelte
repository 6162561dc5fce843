<script lang="ts">
  import { untrack } from 'svelte';
  import type { Lochan } from '../../client';
  import Dialog from '../controls/Dialog.svelte';
  import { download } from '../download';
  import type { Order } from '../publish/publish';
  import Publishing from '../publish/Publishing.svelte';
  import { gather, type Subject } from './gather';
  import { pack } from './packing';

  interface Props extends Pick<Order, 'confirmHost'> {
    db: Lochan | Promise<Lochan>;
    subject: Subject;
    onclose: () => void;
  }

  const { db, subject, confirmHost, onclose }: Props = $props();
  let copied = $state<string>();

  const sharing = untrack(async () => {
    const manifest = await gather(await db, subject);
    const packed = await pack(manifest);
    const urls = (manifest.sources ?? []).flatMap(({ url }) => url).filter((url) => /^https?:/.test(url));
    const hosts = [...new Set(urls.map((url) => new URL(url).origin))].join();
    const frame = new URL(`embed.html?share&hosts=${hosts}#${packed}`, location.href);
    const texts = {
      Link: new URL(`?share#${packed}`, location.href).href,
      'Embed code': `<iframe src="${frame}" title="Lochan" loading="lazy" style="width: 100%; height: 480px; border: 0"></iframe>`,
    };
    const names = [...(manifest.sources ?? []), ...(manifest.views ?? [])].map(({ name }) => name);
    return { manifest, texts, names };
  });

  /** Where the clipboard is denied, the text can still be selected. */
  async function copy(text: string): Promise<void> {
    const [{ status }] = await Promise.allSettled([navigator.clipboard.writeText(text)]);
    copied = status === 'fulfilled' ? text : undefined;
  }

  function save(manifest: object): Promise<void> {
    const stream = new Blob([JSON.stringify(manifest, null, 2)]).stream();
    return download({ name: 'workspace.json', type: 'application/json', stream });
  }
</script>

<Dialog title="Share" {onclose}>
  {#await sharing}
    <p class="detail">Gathering definitions…</p>
  {:then { manifest, texts, names }}
    <p>
      It opens in a workspace of its own, and holds no data{#if names.length > 0}, only the URLs and the SQL that define
        <strong>{new Intl.ListFormat('en').format(names)}</strong>{/if}.
    </p>
    {#each Object.entries(texts) as [label, text] (label)}
      <div class="line">
        <label class="field">
          {label}<input type="text" readonly value={text} onfocus={({ currentTarget }) => currentTarget.select()} />
        </label>
        {#if isSecureContext}
          <button type="button" onclick={() => copy(text)}>{copied === text ? 'Copied' : 'Copy'}</button>
        {/if}
      </div>
    {/each}
    <p><button type="button" onclick={() => save(manifest)}>Download as a manifest</button></p>
    {#if subject.charts?.length}<Publishing {db} {subject} {confirmHost} linked={manifest} />{/if}
  {:catch error}
    {#if subject.charts?.length && error.code === 'unsupported'}
      <p class="detail">{error.message}</p>
      <Publishing {db} {subject} {confirmHost} />
    {:else}
      <p class="failure box" role="alert">{error.message}</p>
      {#if error.code === 'unsupported'}
        <p>
          To publish a chart together with its data, press <strong>Save as dataset</strong> above the result, open that
          dataset under <strong>Explore</strong>, and share it from there.
        </p>
      {/if}
    {/if}
  {/await}
</Dialog>

<style>
  .line {
    display: flex;
    align-items: end;
    gap: 8px;
  }
  label {
    flex: 1;
    min-width: 0;
  }
</style>
