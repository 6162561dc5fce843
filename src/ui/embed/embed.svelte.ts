import type { LochanError } from '../../client';
import type { Notice } from '../../client/embed/protocol';
import { asLochanError } from '../activity.svelte';
import { Dialogs } from '../dialogs.svelte';
import type { Filter } from '../explore/state/view';
import type { Source } from '../learn/shelf.svelte';
import { Guest, manifestUrl } from '../manifest/guest';
import { Engine } from './engine.svelte';
import { headStart } from './head-start';
import { readOptions, subjectOf, type Options, type Subject } from './options';

export interface Loaded {
  readonly options: Options;
  readonly engine: Engine;
  readonly first: Subject;
}

const filtersOf = (subject: Subject | undefined): Filter[] =>
  subject?.kind === 'view' ? subject.view.filters : subject?.kind === 'dashboard' ? subject.shared.filters : [];

export const withFilters = (subject: Subject, filters: Filter[]): Subject =>
  subject.kind === 'view'
    ? { ...subject, view: { ...subject.view, filters } }
    : subject.kind === 'dashboard'
      ? { ...subject, shared: { ...subject.shared, filters } }
      : subject;

/** The code that draws comes while the engine starts, and its largest part after the engine's. Where it is shown, a failure is told. */
function fetchPictures(subject: Subject): Promise<unknown> | undefined {
  if (subject.kind === 'sql') return undefined;
  const views = subject.kind === 'view' ? [subject.view] : subject.tiles.map(({ shows }) => shows);
  return Promise.allSettled([
    headStart('view').then<unknown>(() =>
      subject.kind === 'view' ? import('./ViewEmbed.svelte') : import('./DashboardEmbed.svelte'),
    ),
    views.some(({ splits, look }) => splits.length > 0 && look !== 'table' && look !== 'pivot') &&
      headStart('engine')
        .then(() => headStart('drawing'))
        .then(() => import('../charts/draw')),
  ]);
}

/** The whole state of an embed's page. Nothing is fetched until it is seen or called. */
export class Embed {
  readonly dialogs = new Dialogs();
  readonly guest = new Guest(this.dialogs);
  loaded = $state.raw<Loaded>();
  subject = $state.raw<Subject>();
  /** Shown in place of the subject. It has a workspace of its own. */
  lesson = $state.raw<Source>();
  /** What the reader has typed into a cell and not run. */
  draft = $state<string>();
  error = $state.raw<LochanError>();
  readonly #tell: (notice: Notice) => void;
  #loading?: Promise<Loaded>;
  #isReady = false;

  constructor(tell: (notice: Notice) => void) {
    this.#tell = tell;
  }

  load(): Promise<Loaded> {
    return (this.#loading ??= this.#load());
  }

  /** Has the workers run until `hidden` resolves. A failure to start is shown, and the next showing tries again. */
  async show(hidden: Promise<void>): Promise<void> {
    try {
      const { engine } = await this.load();
      const whileShown = (): Promise<void> => {
        this.error = undefined;
        if (!this.#isReady) this.#tell({ type: 'ready', detail: null });
        this.#isReady = true;
        return hidden;
      };
      await (this.lesson ? whileShown() : engine.use(whileShown));
    } catch (error) {
      const { code, message } = (this.error = asLochanError(error));
      this.#tell({ type: 'failure', detail: { code, message } });
    }
  }

  /** For a change that the reader made. */
  change(next: Subject): void {
    const [before, filters] = [filtersOf(this.subject), filtersOf(next)].map((list) => JSON.stringify(list));
    this.subject = next;
    if (before !== filters) this.#tell({ type: 'select', detail: { filters: JSON.parse(filters) } });
  }

  async #load(): Promise<Loaded> {
    const options = readOptions(location.search);
    const { workspace = null, share, hosts } = options;
    // In a window of its own the address is a mere link, which vouches for no host.
    if (parent !== window) {
      for (const url of workspace === null ? hosts : [...hosts, manifestUrl(workspace).href]) this.guest.trust(url);
    }
    if (options.lesson) this.lesson = await (await import('../learn/embedded')).lessonNamed(options.lesson, this.guest);
    const invitation = await this.guest.read(workspace, share === undefined ? undefined : location.hash.slice(1));
    const first = (this.subject = subjectOf(options, invitation.manifest));
    void fetchPictures(first);
    return (this.loaded = { options, first, engine: new Engine(this.guest, invitation) });
  }
}
