import type { AddOptions } from '../../client';
import type { LABELS } from './labels';

type Format = NonNullable<AddOptions['format']>;

/** An option, and the formats that take it. `values` gives a choice by its text; without it, the option is a count. */
interface Setting {
  readonly option: keyof typeof LABELS;
  readonly formats?: readonly Format[];
  readonly values?: Readonly<Record<string, unknown>>;
}

const DELIMITED: readonly Format[] = ['csv', 'tsv'];
export const TABULAR: readonly Format[] = [...DELIMITED, 'xlsx'];

export const SETTINGS: readonly Setting[] = [
  {
    option: 'format',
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
  { option: 'quote', formats: DELIMITED, values: { Double: undefined, Single: "'", None: '' } },
  { option: 'header', formats: TABULAR, values: { Detect: undefined, Names: true, Data: false } },
  { option: 'decimal', formats: TABULAR, values: { Detect: undefined, Point: '.', Comma: ',' } },
  {
    option: 'dateOrder',
    formats: TABULAR,
    values: { Detect: undefined, 'Day first': 'dmy', 'Month first': 'mdy' },
  },
  { option: 'padRows', formats: DELIMITED, values: { Refuse: undefined, 'Pad with NULL': true } },
  { option: 'skipRows', formats: TABULAR },
  { option: 'footerRows', formats: TABULAR },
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
