import type { AddOptions } from '../../client';

type Format = NonNullable<AddOptions['format']>;

/** An option, and the formats that take it. `values` gives a choice by its text; without it, the option is a count. */
interface Setting {
  readonly option: keyof AddOptions;
  readonly label: string;
  readonly formats?: readonly Format[];
  readonly values?: Readonly<Record<string, unknown>>;
}

const DELIMITED: readonly Format[] = ['csv', 'tsv'];
export const TABULAR: readonly Format[] = [...DELIMITED, 'xlsx'];

export const SETTINGS: readonly Setting[] = [
  {
    option: 'format',
    label: 'Format',
    values: {
      Detect: undefined,
      CSV: 'csv',
      TSV: 'tsv',
      JSON: 'json',
      Parquet: 'parquet',
      Arrow: 'arrow',
      Excel: 'xlsx',
    },
  },
  {
    option: 'encoding',
    label: 'Encoding',
    formats: [...DELIMITED, 'json'],
    values: {
      'UTF-8': undefined,
      'UTF-16': 'utf-16le',
      'Western (Windows-1252)': 'windows-1252',
      'Central European (Windows-1250)': 'windows-1250',
      'Cyrillic (Windows-1251)': 'windows-1251',
      'Japanese (Shift JIS)': 'shift_jis',
      'Korean (EUC-KR)': 'euc-kr',
      'Simplified Chinese (GB18030)': 'gb18030',
      'Traditional Chinese (Big5)': 'big5',
    },
  },
  {
    option: 'delimiter',
    label: 'Delimiter',
    formats: DELIMITED,
    values: {
      Detect: undefined,
      Comma: ',',
      Semicolon: ';',
      Tab: '\t',
      Bar: '|',
      Space: ' ',
      Colon: ':',
      Tilde: '~',
      Caret: '^',
    },
  },
  { option: 'quote', label: 'Quote', formats: DELIMITED, values: { Double: undefined, Single: "'", None: '' } },
  { option: 'header', label: 'First row', formats: TABULAR, values: { Detect: undefined, Names: true, Data: false } },
  { option: 'decimal', label: 'Decimal mark', formats: TABULAR, values: { Detect: undefined, Point: '.', Comma: ',' } },
  {
    option: 'dateOrder',
    label: 'Date order',
    formats: TABULAR,
    values: { Detect: undefined, 'Day first': 'dmy', 'Month first': 'mdy' },
  },
  { option: 'padRows', label: 'Short rows', formats: DELIMITED, values: { Refuse: undefined, 'Pad with NULL': true } },
  { option: 'skipRows', label: 'Lines above', formats: TABULAR },
  { option: 'footerRows', label: 'Footer rows', formats: TABULAR },
];

export const TYPES = [
  'VARCHAR',
  'BIGINT',
  'INTEGER',
  'DOUBLE',
  'DECIMAL(18,2)',
  'BOOLEAN',
  'DATE',
  'TIMESTAMP',
  'TIMESTAMPTZ',
  'TIME',
];
