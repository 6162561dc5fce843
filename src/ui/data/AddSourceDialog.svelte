<script lang="ts">
  import { untrack } from 'svelte';
  import type { Source } from '../catalog/items';
  import FolderSelect from '../catalog/FolderSelect.svelte';
  import { HOME, partsOf } from '../catalog/paths';
  import { Activity } from '../activity.svelte';
  import Choice from '../controls/Choice.svelte';
  import Dialog from '../controls/Dialog.svelte';
  import { formatBytes, formatCount } from '../figures';
  import FormatPanel from '../formats/FormatPanel.svelte';
  import { LivePreview, type Settings } from '../formats/preview.svelte';
  import { nameForFile } from '../names';
  import { getWorkbench } from '../workbench.svelte';
  import FilePicker from './FilePicker.svelte';
  import { emptyHostForm, faultIn, hostOptionsOf, linesOf } from './host-form';
  import HostFields from './HostFields.svelte';
  import { firstOf, Import, sourceNameOf, type LocalFile, type Origin } from './imports.svelte';
  import { addTrino, trinoFormFor } from './trino-form';
  import TrinoFields from './TrinoFields.svelte';

  interface Props {
    /** Where the dataset is to go, as SQL spells it. */
    folder?: string;
    /** What is to be connected again: a dataset in `folder`, or without that a source. A local one has no URL. */
    again?: Partial<Source> & { name: string };
    onclose: () => void;
  }

  const { folder, again, onclose }: Props = $props();
  const workbench = getWorkbench();
  const activity = new Activity();

  type Kind = 'url' | 'local' | 'bucket' | 'trino';
  const form = $state(
    untrack(() => ({
      kind: (!again
        ? 'url'
        : !folder
          ? again.kind === 'trino'
            ? 'trino'
            : 'bucket'
          : again.url
            ? 'url'
            : 'local') as Kind,
      urls: again?.url ?? '',
      inPlace: again !== undefined,
      name: again?.name ?? '',
      place: (folder ?? HOME) as string | null,
      host: { ...emptyHostForm(), endpoint: again?.endpoint ?? '', region: again?.region ?? '' },
      trino: trinoFormFor(again),
    })),
  );
  let files = $state.raw<readonly LocalFile[]>([]);
  let format: Settings = $state({});
  let previewing = $state(false);
  /** Half an address is another host's, and must not be sent the keys. */
  let typing = $state(false);

  const { kind } = $derived(form);
  const isSource = $derived(kind === 'bucket' || kind === 'trino');
  const hasHost = $derived(kind === 'url' || kind === 'bucket');
  const origin = $derived.by((): Origin | undefined => {
    if (kind === 'trino') return form.trino.url.trim() || undefined;
    if (kind === 'local') return files.length > 1 || files[0]?.path.includes('/') ? { files } : files[0]?.file;
    const lines = linesOf(form.urls);
    return kind === 'url' && lines.length > 1 ? { urls: lines } : lines[0];
  });
  const isBucket = $derived(kind === 'bucket' || /^\s*(s3|hf):/im.test(form.urls));
  const hostOptions = (): Settings => (kind === 'local' ? {} : hostOptionsOf(form.host, isBucket));
  const fault = $derived(hasHost ? faultIn(form.host) : undefined);
  const isPreviewed = $derived(previewing && !isSource);

  const live = new LivePreview(
    workbench.db,
    () => (isPreviewed && origin && !typing && !fault ? firstOf(origin) : undefined),
    () => ({ ...format, ...hostOptions() }),
  );

  function pick(picked: File[]): void {
    files = picked.map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  }

  const add = (): Promise<boolean> =>
    activity.run(async (controls) => {
      if (!origin) return;
      if (kind === 'trino') return addTrino(workbench, form.name.trim(), form.trino, { ...controls, replace: !!again });
      const placing = {
        name: form.name.trim() || undefined,
        folder: partsOf(form.place ?? HOME),
        asSource: kind === 'bucket',
      };
      await workbench.imports.attend(new Import(origin, placing), {
        ...(kind !== 'bucket' && ($state.snapshot(format) as Settings)),
        ...(kind === 'local' && form.inPlace && { inPlace: true }),
        ...(again && { replace: true }),
        ...hostOptions(),
        ...controls,
      });
    });

  const untilLeft = { oninput: () => (typing = true), onfocusout: () => (typing = false) };
</script>

<Dialog
  title={again ? `Connect ${again.name} again` : 'Add a source'}
  wide={isPreviewed}
  {activity}
  onsubmit={add}
  {onclose}
>
  {#if !again}
    <Choice
      label="Kind of source"
      choices={{ url: 'URLs', local: 'Local files', bucket: 'Bucket', trino: 'Trino' }}
      bind:value={form.kind}
    />
  {/if}
  {#if kind === 'local'}
    <div class="pickers"><FilePicker takes="files" onpick={pick} /><FilePicker takes="a folder" onpick={pick} /></div>
    <p class="detail" role="status">
      {#if origin}
        {const bytes = $derived(files.reduce((sum, { file }) => sum + file.size, 0))}
        {sourceNameOf(origin)}: {formatCount(files.length, 'file')}, {formatBytes(bytes)}
      {:else}
        Several files, or a folder, become one dataset.
      {/if}
    </p>
    <label class="tick">
      <input type="checkbox" bind:checked={form.inPlace} />Read Parquet in place, without a copy, until the page closes
    </label>
  {:else if kind === 'url'}
    <label class="field" {...untilLeft}>
      URLs
      <textarea class="code" rows="3" spellcheck="false" placeholder="https://…/trips.parquet" bind:value={form.urls}
      ></textarea>
    </label>
    <p class="detail">
      One on each line: files, folders or globs, at https://, s3:// or hf://. Together they are one dataset.
    </p>
    {#if again}<p class="detail">Give all of its URLs again, each with any query string that it needs.</p>{/if}
  {:else if kind === 'bucket'}
    <label class="field">
      Address <input
        type="text"
        spellcheck="false"
        autocapitalize="off"
        placeholder="s3://bucket/folder/"
        bind:value={form.urls}
      />
    </label>
    <p class="detail">A bucket, a folder or a Hugging Face repository. Each file and folder in it can be queried.</p>
  {/if}
  {#if !again}
    <label class="field">
      Name <input
        type="text"
        spellcheck="false"
        placeholder={kind === 'trino' ? 'trino' : origin && nameForFile(sourceNameOf(origin))}
        bind:value={form.name}
      />
    </label>
    {#if !isSource}<FolderSelect bind:value={form.place} />{/if}
  {/if}
  {#if kind === 'trino'}
    <TrinoFields bind:form={form.trino} isNew={!again} />
  {:else if hasHost}
    <details open={kind === 'bucket' || again !== undefined}>
      <summary>Keys and headers</summary>
      <div {...untilLeft}><HostFields bind:form={form.host} bucket={isBucket} /></div>
    </details>
    {#if fault && !typing}<p class="failure box" role="alert">{fault}</p>{/if}
  {/if}
  {#if !isSource && origin}
    <details bind:open={previewing}>
      <summary>Format and preview</summary>
      <div><FormatPanel bind:options={format} {live} /></div>
    </details>
  {/if}
  {#snippet actions()}<button class="primary" disabled={!origin || !!fault}>
      {again ? 'Connect' : 'Add'}
    </button>{/snippet}
</Dialog>

<style>
  .pickers {
    display: flex;
    gap: 8px;
  }
  summary {
    font-weight: 600;
    cursor: pointer;
  }
  details > div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    margin-top: 8px;
  }
</style>
