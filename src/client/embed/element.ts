import { LochanError } from '../../core/errors';
import { Connection } from './connection';
import type { EmbedApi, EmbedEvents, Height } from './protocol';

/** The attributes that become parameters of the frame's address. */
const OPTIONS = 'workspace lesson mode sql query chart dataset dashboard kind theme readonly dimensions hosts'.split(
  ' ',
);
const FIRST_HEIGHT = 360;
const HOST_STYLE = ':host(:not([hidden])) { display: block }';

type Args<Method extends keyof EmbedApi> = Parameters<EmbedApi[Method]>;
type Result<Method extends keyof EmbedApi> = ReturnType<EmbedApi[Method]>;
type Events = { [Type in keyof EmbedEvents]: CustomEvent<EmbedEvents[Type]> };

interface Listening {
  addEventListener<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): void;
}

/** A server has no elements, and may still import this. */
const Base = (globalThis.HTMLElement ?? Object) as new () => Listening & HTMLElement;

/** `<lochan-embed>`. Its attributes are read when it joins the page, and it starts afresh when one changes. */
export class LochanEmbed extends Base implements EmbedApi {
  static readonly observedAttributes = [...OPTIONS, 'src', 'share', 'height', 'sandbox'];
  readonly #root = this.attachShadow({ mode: 'open' });
  #shown?: { readonly frame: HTMLIFrameElement; readonly connection: Connection };

  connectedCallback(): void {
    addEventListener('message', this.#followHeight);
    if (!this.#shown) this.#start();
  }

  disconnectedCallback(): void {
    removeEventListener('message', this.#followHeight);
    this.#stop();
  }

  attributeChangedCallback(_: string, before: string | null, after: string | null): void {
    if (!this.#shown || before === after) return;
    this.#stop();
    this.#start();
  }

  async addFile(...args: Args<'addFile'>): Result<'addFile'> {
    return this.#connection.call('addFile', ...args);
  }

  async addUrl(...[name, url, options]: Args<'addUrl'>): Result<'addUrl'> {
    return this.#connection.call('addUrl', name, /^(s3a?|hf):/i.test(url) ? url : this.#absolute(url).href, options);
  }

  async addRows(...args: Args<'addRows'>): Result<'addRows'> {
    return this.#connection.call('addRows', ...args);
  }

  async rows(...args: Args<'rows'>): Result<'rows'> {
    return this.#connection.call('rows', ...args);
  }

  async setSql(...args: Args<'setSql'>): Result<'setSql'> {
    return this.#connection.call('setSql', ...args);
  }

  async setFilters(...args: Args<'setFilters'>): Result<'setFilters'> {
    return this.#connection.call('setFilters', ...args);
  }

  /** A call does not wait for the reader to scroll. */
  get #connection(): Connection {
    if (!this.#shown) throw new LochanError('closed', 'This <lochan-embed> is not in a page.');
    this.#shown.frame.loading = 'eager';
    return this.#shown.connection;
  }

  #absolute(url: string): URL {
    return new URL(url, this.baseURI);
  }

  #address(): URL {
    const [src, share] = [this.getAttribute('src'), this.getAttribute('share')];
    const script = import.meta.url;
    const url = new URL('embed.html', src === null ? script : this.#absolute(src.replace(/(?<!\/|\.html)$/, '/')));
    for (const name of OPTIONS) {
      const value = this.getAttribute(name);
      if (value === null) continue;
      const isUrl = name === 'workspace' || (name === 'lesson' && /[./]/.test(value));
      url.searchParams.set(name, isUrl ? this.#absolute(value).href : value);
    }
    // The embedder's own files need no leave.
    if (/^https?:/.test(origin)) url.searchParams.append('hosts', origin);
    if (this.#height === undefined) url.searchParams.set('height', 'auto');
    if (share !== null) {
      url.searchParams.set('share', '');
      url.hash = share.slice(share.indexOf('#') + 1);
    }
    return url;
  }

  get #height(): number | undefined {
    return parseInt(this.getAttribute('height') ?? '') || undefined;
  }

  /** Each start has a new iframe, since sending an old one elsewhere would add to the page's history. */
  #start(): void {
    const [frame, url, sandbox] = [document.createElement('iframe'), this.#address(), this.getAttribute('sandbox')];
    if (sandbox !== null) frame.setAttribute('sandbox', `allow-scripts allow-forms allow-downloads ${sandbox}`);
    Object.assign(frame, { title: this.title || 'Lochan', loading: 'lazy', allow: 'clipboard-write', src: url.href });
    frame.style.cssText = `display: block; width: 100%; height: ${this.#height ?? FIRST_HEIGHT}px; border: 0`;
    const connection = new Connection(frame, url, ({ type, detail }) => {
      this.dispatchEvent(new CustomEvent(type, { detail }));
    });
    this.#shown = { frame, connection };
    this.#root.replaceChildren(Object.assign(document.createElement('style'), { textContent: HOST_STYLE }), frame);
  }

  #stop(): void {
    this.#shown?.connection.close(new LochanError('closed', 'This <lochan-embed> was removed or restarted.'));
    this.#shown = undefined;
    this.#root.replaceChildren();
  }

  readonly #followHeight = ({ source, data }: MessageEvent<Height | undefined>): void => {
    const frame = this.#shown?.frame;
    if (frame && source === frame.contentWindow && data?.type === 'lochan-height')
      frame.style.height = `${data.height}px`;
  };
}
