<script lang="ts">
  import { untrack } from 'svelte';
  import type { Source } from '../catalog.svelte';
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
  import { emptyHostForm, hostOptionsOf, linesOf } from './host-form';
  import HostFields from './HostFields.svelte';
  import { firstOf, Import, sourceNameOf, type LocalFile, type Origin } from './imports.svelte';

  interface Props {
    /** Where the dataset is to go, as SQL spells it. */
    folder?: string;
    /** A source to connect again. */
    source?: Source;
    onclose: () => void;
  }

  const { folder = HOME, source, onclose }: Props = $props();
  const workbench = getWorkbench();
  const activity = new Activity();

  let kind = $state<'url' | 'local' | 'bucket'>(untrack(() => (source ? 'bucket' : 'url')));
  let urls = $state('');
  let bucket = $state(untrack(() => source?.url ?? ''));
  let files = $state.raw<readonly LocalFile[]>([]);
  let inPlace = $state(false);
  let name = $state(untrack(() => source?.name ?? ''));
  let place = $state<string | null>(untrack(() => folder));
  let host = $state(emptyHostForm());
  let format: Settings = $state({});
  let previewing = $state(false);

  const origin = $derived.by((): Origin | undefined => {
    if (kind === 'local') return files.length > 1 || files[0]?.path.includes('/') ? { files } : files[0]?.file;
    const lines = linesOf(kind === 'url' ? urls : bucket);
    return lines.length > 1 ? { urls: lines } : lines[0];
  });
  const isBucket = $derived(kind === 'bucket' || /^\s*s3:/im.test(urls));
  const suggested = $derived(origin ? nameForFile(sourceNameOf(origin)) : '');
  const hostOptions = (form = host): Settings => (kind === 'local' ? {} : hostOptionsOf(form, isBucket));

  // A header that is still being typed is no reason for the preview to fail.
  const typed = $derived({
    ...host,
    headers: linesOf(host.headers)
      .filter((line) => /^[\w-]+\s*:/.test(line))
      .join('\n'),
  });
  const live = new LivePreview(
    workbench.db,
    () => (previewing && kind !== 'bucket' && origin ? firstOf(origin) : undefined),
    () => ({ ...format, ...hostOptions(typed) }),
  );

  function pick(picked: File[]): void {
    files = picked.map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  }

  const add = (): Promise<boolean> =>
    activity.run(async (controls) => {
      if (!origin) return;
      const entry = new Import(origin, {
        name: name.trim() || undefined,
        folder: partsOf(place ?? HOME),
        asSource: kind === 'bucket',
      });
      const own = kind === 'bucket' ? { replace: source !== undefined } : ($state.snapshot(format) as Settings);
      await workbench.imports.attend(entry, {
        ...own,
        ...hostOptions(),
        ...(kind === 'local' && inPlace && { inPlace }),
        ...controls,
      });
    });
</script>

<Dialog
  title={source ? `Connect ${source.name} again` : 'Add a source'}
  wide={previewing && kind !== 'bucket'}
  {activity}
  onsubmit={add}
  {onclose}
>
  {#if !source}
    <Choice
      label="Kind of source"
      choices={{ url: 'URLs', local: 'Local files', bucket: 'Bucket' }}
      bind:value={kind}
    />
  {/if}
  {#if kind === 'url'}
    <label class="field">
      URLs <textarea class="code" rows="3" spellcheck="false" placeholder="https://…/trips.parquet" bind:value={urls}
      ></textarea>
    </label>
    <p class="detail">
      One on each line: files, folders or globs, at https://, s3:// or hf://. Together they are one dataset.
    </p>
  {:else if kind === 'local'}
    <div class="pickers"><FilePicker onpick={pick} /><FilePicker folder onpick={pick} /></div>
    <p class="detail" role="status">
      {#if origin}
        {sourceNameOf(origin)}: {formatCount(files.length, 'file')}, {formatBytes(
          files.reduce((sum, { file }) => sum + file.size, 0),
        )}
      {:else}
        Several files, or a folder, become one dataset.
      {/if}
    </p>
    <label class="tick">
      <input type="checkbox" bind:checked={inPlace} />Read Parquet in place, without a copy, until the page closes
    </label>
  {:else}
    <label class="field">
      Address <input
        type="text"
        spellcheck="false"
        autocapitalize="off"
        placeholder="s3://bucket/folder/"
        bind:value={bucket}
      />
    </label>
    <p class="detail">A bucket, a folder or a Hugging Face repository. Each file and folder in it can be queried.</p>
  {/if}
  <label class="field">
    Name <input type="text" spellcheck="false" placeholder={suggested} readonly={!!source} bind:value={name} />
  </label>
  {#if kind !== 'bucket'}<FolderSelect bind:value={place} />{/if}
  {#if kind !== 'local'}
    <details open={kind === 'bucket'}>
      <summary>Keys and headers</summary>
      <div><HostFields bind:form={host} bucket={isBucket} /></div>
    </details>
  {/if}
  {#if kind !== 'bucket' && origin}
    <details bind:open={previewing}>
      <summary>Format and preview</summary>
      <div><FormatPanel bind:options={format} {live} /></div>
    </details>
  {/if}
  {#snippet actions()}<button class="primary" disabled={!origin}>{source ? 'Connect' : 'Add'}</button>{/snippet}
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
