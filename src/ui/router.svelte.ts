/** What follows `#/` in the page's address: `#/jobs/12?tab=profile`. */
export interface Route {
  /** The id of a screen. Empty where the address names none. */
  readonly screen: string;
  /** The parts after the screen's id, unescaped. */
  readonly parts: readonly string[];
  readonly params: Readonly<Partial<Record<string, string>>>;
}

const escape = (part: string): string => new URLSearchParams({ '': part }).toString().slice(1);

/** Unlike decodeURIComponent, this leaves a stray percent sign alone. */
const unescape = (part: string): string => new URLSearchParams(`=${part.replaceAll('&', '%26')}`).get('') ?? '';

/** The address of a place, for an `href` or the router. Parameters without a value are left out. */
export function link(parts: readonly string[], params: Route['params'] = {}): string {
  const given = Object.entries(params).flatMap(([name, value]) => (value ? [[name, value]] : []));
  const query = given.map((pair) => pair.map(escape).join('=')).join('&');
  return `#/${parts.map(escape).join('/')}${query && `?${query}`}`;
}

function parse(hash: string): Route {
  const [, path = '', query = ''] = /^#\/([^?]*)\??(.*)$/s.exec(hash) ?? [];
  const [screen, ...parts] = path.replace(/\/$/, '').split('/').map(unescape);
  return { screen, parts, params: Object.fromEntries(new URLSearchParams(query)) };
}

/** Where the user is. The place lives in the fragment, so that any static host serves it under any path. */
export class Router {
  #hash = $state(location.hash);
  readonly route = $derived(parse(this.#hash));

  constructor() {
    addEventListener('hashchange', () => (this.#hash = location.hash));
  }

  /** Goes to a `link`, from where Back returns. */
  go(href: string): void {
    if (href !== location.hash) history.pushState(null, '', href);
    this.#hash = location.hash;
  }

  /** Goes to a `link` in place of the current one, as for each letter typed into a filter. */
  replace(href: string): void {
    history.replaceState(null, '', href);
    this.#hash = location.hash;
  }
}
