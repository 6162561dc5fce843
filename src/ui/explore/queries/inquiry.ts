import { select, type Found, type Selection } from './select';
import { scopeOf, type Filtering, type Scope } from './scope';
import type { Source } from './source';
import { spelledOut, type Sql } from './statement';

const EARLIER = ', in the earlier period';

/** The queries for one picture. They are cancelled together. */
export class Inquiry {
  /** When the oldest reflection that answered for a table in Trino was built, or Infinity. */
  asOf = Infinity;
  readonly #sent: { purpose: string; sql: Sql }[] = [];

  private constructor(
    readonly source: Source,
    readonly scope: Scope,
    readonly signal?: AbortSignal,
  ) {}

  static async open(source: Source, filtering: Filtering, signal?: AbortSignal): Promise<Inquiry> {
    return new Inquiry(source, await scopeOf(filtering, source), signal);
  }

  /** All that was sent, with its values in place. An editor shows the last query's rows, so that is this period's. */
  get script(): string {
    const isNow = ({ purpose }: { purpose: string }): number => Number(!purpose.endsWith(EARLIER));
    return this.#sent
      .toSorted((a, b) => isNow(a) - isNow(b))
      .map(({ purpose, sql }) => `-- ${purpose.replace(/\s/g, ' ')}\n${spelledOut(sql)};`)
      .join('\n\n');
  }

  rows(purpose: string, sql: Sql): Promise<Record<string, unknown>[]> {
    this.#sent.push({ purpose, sql });
    const [text, options] = this.source.request(sql, this.signal);
    const onProfile = ({ asOf = Infinity }: { asOf?: number }): void => void (this.asOf = Math.min(this.asOf, asOf));
    return this.source.db.rows(text, { ...options, onProfile });
  }

  async find(selection: Selection, isEarlier = false): Promise<Found[]> {
    const { sql, read } = select(this.source.model, selection);
    const labels = selection.groupings.map(({ dimension }) => dimension.label);
    return (
      await this.rows((labels.length > 0 ? `By ${labels.join(' and ')}` : 'Totals') + (isEarlier ? EARLIER : ''), sql)
    ).map(read);
  }
}
