import { mount } from 'svelte';
import { open } from '../client';
import App from './App.svelte';
import './theme.css';
import { Workbench } from './workbench.svelte';

mount(App, { target: document.body, props: { workbench: new Workbench(open()) } });
