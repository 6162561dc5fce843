<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import type { ExportOptions } from '../../client';
  import Menu from '../controls/Menu.svelte';
  import { getWorkbench } from '../workbench.svelte';

  const { query } = getWorkbench();

  const FORMATS: readonly [string, string, ExportOptions][] = [
    ['CSV for spreadsheets', 'csv', { format: 'csv', spreadsheet: true }],
    ['Plain CSV', 'csv', { format: 'csv' }],
    ['Parquet', 'parquet', { format: 'parquet' }],
    ['JSON Lines', 'jsonl', { format: 'json' }],
    ['Arrow', 'arrow', { format: 'arrow' }],
  ];
  const items = FORMATS.map(([label, extension, options]) => ({ label, run: () => query.export(extension, options) }));
</script>

<Menu label="Export" {items}><Download size={14} />Export</Menu>
