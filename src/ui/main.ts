import { mount } from 'svelte';
import { open } from '../client';
import App from './App.svelte';
import { Dialogs } from './dialogs.svelte';
import { Preferences } from './preferences';
import './theme.css';
import { Workbench } from './workbench.svelte';

function openOwnWorkspace(): void {
  const dialogs = new Dialogs();
  const workspace = 'default';
  const start = () => open({ workspace, confirmFetch: (bytes) => dialogs.confirmFetch(bytes) });
  const workbench = new Workbench(start, dialogs, new Preferences(workspace));
  mount(App, { target: document.body, props: { workbench } });
}

const params = new URLSearchParams(location.search);
if (params.has('workspace') || params.has('share')) void import('./manifest/visit').then(({ visit }) => visit(params));
else openOwnWorkspace();
