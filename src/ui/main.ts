import { mount } from 'svelte';
import { open } from '../client';
import App from './App.svelte';
import { Dialogs } from './dialogs.svelte';
import './theme.css';
import { Workbench } from './workbench.svelte';

const dialogs = new Dialogs();
const db = open({ confirmFetch: (bytes) => dialogs.confirmFetch(bytes) });
mount(App, { target: document.body, props: { workbench: new Workbench(db, dialogs) } });
