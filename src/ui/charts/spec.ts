export type ChartKind = 'line' | 'area' | 'bar' | 'histogram' | 'heatmap' | 'scatter';

/** As `db.rows` gives it. */
export type Row = Readonly<Record<string, unknown>>;

/** A field of the rows, and how to show it. */
export interface Channel {
  readonly field: string;
  readonly label?: string;
  /** The default follows from the values. */
  readonly type?: 'number' | 'time' | 'category';
  /** For ticks and tooltips. A function never gets NULL. */
  readonly format?: Intl.NumberFormatOptions | ((value: never) => string);
}

/** Half open. Dates on a time axis, and otherwise numbers. */
export type Range = readonly [from: number | Date, to: number | Date];

export interface ChartSpec {
  readonly kind: ChartKind;
  readonly rows: readonly Row[];
  /** Categories keep the order of the rows. For a histogram, the start of each bin. */
  readonly x: Channel;
  /** The measure, or the rows of a heat map. */
  readonly y: Channel;
  readonly series?: Channel;
  /** The measure of a heat map. */
  readonly value?: Channel;
  /** The field with the end of each bin. */
  readonly end?: string;
  /** Of a row's tooltip, in place of its x. */
  readonly heading?: (row: Row) => string;
  /** The width of every bin, in milliseconds for time. The default is the least gap between two starts. */
  readonly step?: number;
  /** The field with what each row's measure is compared to, which is drawn dashed. */
  readonly comparison?: { readonly field: string; readonly label: string };
  /** Further lines of the tooltip. */
  readonly details?: readonly Channel[];
  /** False for measures that do not add up, such as ratios. */
  readonly stacked?: boolean;
  /** For bars. The default follows from the room that their names need. */
  readonly horizontal?: boolean;
  readonly domain?: Range;
  readonly timeZone?: string;
  readonly title?: string;
  readonly source?: string;
}

/** A mark that was chosen, with its values as the row has them. */
export interface Pick {
  readonly row: Row;
  readonly x: unknown;
  readonly y: unknown;
  readonly series: unknown;
}
