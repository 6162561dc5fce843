import { mount } from 'svelte';
import '../theme.css';
import { Embedder } from './api';
import { Embed } from './embed.svelte';
import Frame from './Frame.svelte';

const embedder = new Embedder();
const embed = new Embed((notice) => embedder.tell(notice));
embedder.serve(embed);
mount(Frame, { target: document.body, props: { embed } });
