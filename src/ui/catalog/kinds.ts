import Code from '@lucide/svelte/icons/code';
import Globe from '@lucide/svelte/icons/globe';
import Table from '@lucide/svelte/icons/table';

export const KINDS = {
  table: { label: 'Table', Icon: Table },
  remote: { label: 'Remote', Icon: Globe },
  view: { label: 'View', Icon: Code },
};
