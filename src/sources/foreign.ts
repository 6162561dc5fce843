import { decodeText } from '../core/utf8';

/** How files start that we do not read, one character a byte, and what they are. */
const FOREIGN: readonly (readonly [RegExp, string])[] = [
  [/^\x89PNG/, 'a PNG image'],
  [/^\xff\xd8\xff/, 'a JPEG image'],
  [/^GIF8[79]a/, 'a GIF image'],
  [/^RIFF[^]{4}WEBP/, 'a WebP image'],
  [/^%PDF-/, 'a PDF document'],
  [
    /^\xd0\xcf.\xe0\xa1\xb1/,
    'an Excel workbook of before 2007, one with a password, or another Office document. Save it as plain .xlsx',
  ],
  [/^PK[^ -~\n\r\t]{2}/, 'a zip archive. Unpack it first'],
  [/^(\x28\xb5\x2f\xfd|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf)/, 'compressed with something other than gzip. Unpack it first'],
  [/^PARE[^]{0,64}[^ -~\n\r\t\x80-\xff]/, 'an encrypted Parquet file. Write it without encryption'],
  [/^SQLite format 3/, 'a SQLite database'],
  [/^[^]{8}DUCK[^ -~]/, 'a DuckDB database'],
  [/^FEA1[^ -~\n\r\t]/, 'a Feather file of version 1. Write it as version 2'],
  [/^Obj[^ -~\n\r\t]/, 'an Avro file'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer. Get the file that it stands for'],
  [
    /^\s*<(!doctype html|html|head|body|meta|script|table|div|!--)/i,
    'an HTML page. For a link, use that of the raw file',
  ],
  [/^\s*<\?xml/, 'an XML document'],
];

const RECORD_SEPARATOR = 0x1e;

const startOf = (head: Uint8Array): string => String.fromCharCode(...head).replace(/^\xef\xbb\xbf/, '');

/** Whether a file starts as an object or an array does, even a faulty one. UTF-16 has zeros between the letters. */
export const seemsJson = (head: Uint8Array): boolean =>
  /^(\xff\xfe|\xfe\xff)?\s*((\/\/|```).*[\r\n]\s*)*(\{\s*(["'}/]|\w+\s*:|$)|\[\s*([[{"\]]|(-?\d[\d.]*|null|true|false)\s*[,\]]|$))/.test(
    startOf(head.filter((byte) => byte !== 0 && byte !== RECORD_SEPARATOR)),
  );

/** What a file seems to be by its first bytes, if that is something known that we do not read. */
export function foreignKind(head: Uint8Array): string | undefined {
  const start = startOf(head);
  return FOREIGN.find(([sign]) => sign.test(start))?.[1];
}

/** Text has hardly any control characters, though exports of fixed width leave some. */
export function isBinary(head: Uint8Array): boolean {
  const controls = head.filter((byte) => byte < 9).length;
  return controls > head.length / 3 || (controls > 2 && decodeText(head.subarray(0, -3)).includes('\ufffd'));
}
