export interface Step {
  readonly label: string;
  /** The query after it. */
  readonly sql: string;
}

/** Puts the query `to` in the place of `from` in the editor, and runs it alone. */
export type Rewrite = (from: string, to: string) => void;

/** What a statement comes after and before: a semicolon, a comment, an empty line or nothing. */
const STARTS = /(^|;|\*\/|--.*\n|\n[ \t]*\n)\s*$/;
const ENDS = /^\s*($|;|\/\*|--|\n[ \t]*\n)/;

const BY_HAND = 'Edit the SQL';

/** Where the user has changed the query meanwhile, the new one goes after the text, and nothing is lost. */
export function replaceStatement(text: string, from: string, to: string): string {
  const isWhole = (at: number): boolean => STARTS.test(text.slice(0, at)) && ENDS.test(text.slice(at + from.length));
  let at = text.lastIndexOf(from);
  while (at >= 0 && !isWhole(at)) at = at > 0 ? text.lastIndexOf(from, at - 1) : -1;
  if (at >= 0) return text.slice(0, at) + to + text.slice(at + from.length);
  return text.trim() ? `${text.trimEnd()}${text.trimEnd().endsWith(';') ? '' : '\n;'}\n\n${to}` : to;
}

/** The history of a query's curation. The first step is the query as it was found. */
export class Steps {
  all = $state.raw<readonly Step[]>([]);
  /** The steps after this one were undone. */
  at = $state(0);

  /** Takes note of the query that has run, which the user may have written by hand. */
  follow(sql: string): void {
    if (this.all[this.at]?.sql === sql) return;
    if (this.at === 0) return this.#startFrom(sql);
    if (this.all[this.at].label === BY_HAND) this.at--;
    this.#add({ label: BY_HAND, sql });
  }

  /** A step goes on from the query whose result is shown, even while a later one runs. */
  take(shown: string, step: Step, rewrite: Rewrite): void {
    const { sql } = this.all[this.at];
    if (sql !== shown)
      this.at = Math.max(
        0,
        this.all.findLastIndex((other) => other.sql === shown),
      );
    this.#add(step);
    rewrite(sql, step.sql);
  }

  goTo(place: number, rewrite: Rewrite): void {
    const { sql } = this.all[this.at];
    this.at = place;
    rewrite(sql, this.all[place].sql);
  }

  /** The query stays as it is. */
  forget(): void {
    this.#startFrom(this.all[this.at].sql);
  }

  #startFrom(sql: string): void {
    [this.all, this.at] = [[{ label: 'Start', sql }], 0];
  }

  #add(step: Step): void {
    this.all = [...this.all.slice(0, this.at + 1), step];
    this.at++;
  }
}
