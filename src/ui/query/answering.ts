export { Pages } from '../grid/pages.svelte';
export { default as Answer } from './Answer.svelte';
