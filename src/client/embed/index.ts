/** Defines `<lochan-embed>`. */
import { LochanEmbed } from './element';

export { LochanEmbed };
export type { EmbedEvents, EmbedFilter } from './protocol';

declare global {
  interface HTMLElementTagNameMap {
    'lochan-embed': LochanEmbed;
  }
}

if (globalThis.customElements && !customElements.get('lochan-embed'))
  customElements.define('lochan-embed', LochanEmbed);
