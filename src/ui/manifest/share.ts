import type { Workbench } from '../workbench.svelte';
import type { Subject } from './gather';

export const share = ({ db, dialogs, confirmHost }: Workbench, subject: Subject): Promise<void> =>
  dialogs.show(() => import('./ShareDialog.svelte'), { db, subject, confirmHost });
