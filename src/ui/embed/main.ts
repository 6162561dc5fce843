import { mount } from 'svelte';
import '../theme.css';
import { Embedder } from './api';
import { Embed } from './embed.svelte';
import Frame from './Frame.svelte';

// In a sandbox, WebKit's 'self' matches nothing. So the page's policy allows any host, and this one narrows it to ours.
const own = `'self' ${new URL(location.href).origin}`;
const content = `script-src ${own} 'wasm-unsafe-eval'; worker-src ${own} data: blob:`;
document.head.append(Object.assign(document.createElement('meta'), { httpEquiv: 'Content-Security-Policy', content }));

const embedder = new Embedder();
const embed = new Embed((notice) => embedder.tell(notice));
embedder.serve(embed);
mount(Frame, { target: document.body, props: { embed } });
