import type { ExportOptions } from '../../client';
import { Activity } from '../activity.svelte';
import type { MenuItem } from '../controls/menu-item';
import type { Pages } from '../grid/pages.svelte';
import { nextSorting, type Sorting } from '../grid/sorting';
import type { Whole } from './whole';

const FORMATS: readonly (readonly [label: string, extension: string, options: ExportOptions])[] = [
  ['CSV for spreadsheets', 'csv', { format: 'csv', spreadsheet: true }],
  ['Plain CSV', 'csv', { format: 'csv' }],
  ['Parquet', 'parquet', { format: 'parquet' }],
  ['JSON Lines', 'jsonl', { format: 'json' }],
  ['Arrow', 'arrow', { format: 'arrow' }],
];

/** A result in the order that the user has chosen to see it in. */
export class View {
  readonly ordering = new Activity();
  readonly exporting = new Activity();
  #sorted = $state.raw<{ sorting: Sorting; pages: Pages }>();
  /** What the sort under way will give, so that a second press goes on from it. */
  #asked?: Sorting;

  constructor(readonly whole: Whole) {}

  get pages(): Pages {
    return this.#sorted?.pages ?? this.whole.pages;
  }

  get sorting(): Sorting | undefined {
    return this.#sorted?.sorting;
  }

  get wanted(): Sorting | undefined {
    return this.ordering.running ? this.#asked : this.sorting;
  }

  sortBy(column: number): void {
    this.sort(nextSorting(this.wanted, column));
  }

  sort(sorting: Sorting | undefined): void {
    this.#asked = sorting;
    void this.ordering.run(async (controls) => {
      const sorted = sorting && { sorting, pages: await this.whole.sorted(sorting, controls) };
      this.#sorted?.pages.release();
      this.#sorted = sorted;
    });
  }

  exports(name: string): MenuItem[] {
    return FORMATS.map(([label, extension, options]) => ({
      label,
      run: () =>
        this.exporting.run(({ signal }) => this.whole.export(`${name}.${extension}`, options, this.sorting, signal)),
    }));
  }

  close(): void {
    this.ordering.cancel();
    this.#sorted?.pages.release();
  }
}
