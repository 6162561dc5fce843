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
  const db = open({ workspace, confirmFetch: (bytes) => dialogs.confirmFetch(bytes) });
  mount(App, { target: document.body, props: { workbench: new Workbench(db, dialogs, new Preferences(workspace)) } });
}

const params = new URLSearchParams(location.search);
if (params.has('workspace') || params.has('share')) void import('./manifest/visit').then(({ visit }) => visit(params));
else openOwnWorkspace();
