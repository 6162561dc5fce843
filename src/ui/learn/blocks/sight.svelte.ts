import type { Lochan } from '../../../client';
import { present } from '../../../core/errors';
import type { LessonWorkspace } from '../figures/figure.svelte';
import type { Session } from '../session.svelte';

const LAG_MILLIS = 300;

/** The workspace as one block sees it. Off screen it learns of changes late, so the engine serves what is in view first. */
export class Sight implements LessonWorkspace {
  /** Below 0 until the block may start. */
  revision = $state(-1);
  /** A figure's text, which it may share with the one that is being edited. */
  sql = $state('');
  isInView = $state(false);
  /** It outlasts a release of the workers, so that the picture stays. */
  #db = $state.raw<Lochan>();
  readonly #session: Session;
  readonly #latestSql: () => string;

  /** Make it while a component starts. */
  constructor(session: Session, latestSql = (): string => '') {
    this.#latestSql = latestSql;
    this.#session = session;
    $effect(() => {
      if (!session.isReady) return;
      const latest = [session.db, session.revision, latestSql()] as const;
      const catchUp = (): void => void ([this.#db, this.revision, this.sql] = latest);
      if (this.isInView) return catchUp();
      const timer = setTimeout(catchUp, LAG_MILLIS);
      return () => clearTimeout(timer);
    });
  }

  get db(): Lochan {
    return present(this.#db, 'a block to have started');
  }

  get isBehind(): boolean {
    return this.#session.isReady && (this.revision !== this.#session.revision || this.sql !== this.#latestSql());
  }

  /** Attach it to the block's element. */
  readonly watch = (element: HTMLElement): (() => void) => {
    const observer = new IntersectionObserver((entries) => (this.isInView = !!entries.at(-1)?.isIntersecting));
    observer.observe(element);
    return () => observer.disconnect();
  };
}
