import { mount } from 'svelte';
import { open } from '../client';
import App from './App.svelte';
import { Dialogs } from './dialogs.svelte';
import { Preferences } from './preferences';
import './theme.css';
import { Workbench } from './workbench.svelte';

const LESSON_MILLIS = 2500;

/** A lesson has an engine of its own, which starts sooner with the processor to itself. */
const afterLesson = (): Promise<unknown> =>
  new Promise((resolve) => {
    setTimeout(resolve, LESSON_MILLIS);
    addEventListener('hashchange', resolve, { once: true });
  });

function openOwnWorkspace(): void {
  const dialogs = new Dialogs();
  const workspace = 'default';
  const start = () => open({ workspace, confirmFetch: (bytes) => dialogs.confirmFetch(bytes) });
  const db = /^#\/learn[/?]./.test(location.hash) ? afterLesson().then(start) : start();
  mount(App, { target: document.body, props: { workbench: new Workbench(db, dialogs, new Preferences(workspace)) } });
}

const params = new URLSearchParams(location.search);
if (params.has('workspace') || params.has('share')) void import('./manifest/visit').then(({ visit }) => visit(params));
else openOwnWorkspace();
