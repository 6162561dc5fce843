import { XMLParser } from 'fast-xml-parser';
import { unzipSync, zipSync } from 'fflate';
import { readSheet } from 'read-excel-file/universal';
import { LochanError } from '../../core/errors';
import { didYouMean } from '../../core/suggest';
import { decodeText, encodeText } from '../../core/utf8';
import { readBlob } from '../bytes';

export type Cell = string | number | boolean | Date | null;

export interface Sheet {
  readonly sheet: string;
  readonly sheets: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
  /** The instant that the workbook's day 0 is read as. */
  readonly epoch: number;
}

/** The reader holds all of a workbook's XML as text, and a sheet's cells as objects. */
const LARGEST_XML_BYTES = 400 * 2 ** 20;

function unpack(bytes: Uint8Array, name: string): Record<string, Uint8Array> {
  let total = 0;
  return unzipSync(bytes, {
    filter({ name: path, originalSize }) {
      if (!/^xl\/(?!pivot|drawings|external|calcChain).*\.xml(\.rels)?$/.test(path)) return false;
      if ((total += originalSize) <= LARGEST_XML_BYTES) return true;
      const message = `${name} unpacks to over 400 MiB, which is the limit for a workbook. Save the sheet as CSV.`;
      throw new LochanError('limit_exceeded', message);
    },
  });
}

interface WorkbookXml {
  readonly workbookPr?: { readonly date1904?: string };
  readonly sheets: {
    readonly sheet: readonly { readonly name: string; readonly id: string; readonly state?: string }[];
  };
}

interface LinksXml {
  readonly Relationship: readonly { readonly Id: string; readonly Type: string }[];
}

/** The sheets that have cells, which charts have not, and the instant that day 0 is read as. */
function outlineOf(parts: Record<string, Uint8Array>): { entries: WorkbookXml['sheets']['sheet']; epoch: number } {
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    removeNSPrefix: true,
    trimValues: false,
    htmlEntities: true,
    isArray: (tag) => tag === 'sheet' || tag === 'Relationship',
  });
  const { sheets, workbookPr } = parser.parse(decodeText(parts['xl/workbook.xml'])).workbook as WorkbookXml;
  const links = (parser.parse(decodeText(parts['xl/_rels/workbook.xml.rels'])).Relationships as LinksXml).Relationship;
  return {
    entries: sheets.sheet.filter(({ id }) => links.some(({ Id, Type }) => Id === id && Type.endsWith('/worksheet'))),
    epoch: /^(1|true)$/.test(workbookPr?.date1904 ?? '') ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30),
  };
}

/**
 * The reader recurses once for each few milliseconds that it parses, and so overflows the stack on a long sheet or a busy
 * machine. With the clock held, it doubles its steps instead. It never yields to another task meanwhile.
 */
async function rowsOf(workbook: ArrayBuffer, sheet: string): Promise<Cell[][]> {
  const [{ now }, start] = [Date, Date.now()];
  Date.now = () => start;
  try {
    return (await readSheet(workbook, sheet, { trim: false })) as Cell[][];
  } finally {
    Date.now = now;
  }
}

async function read(bytes: Uint8Array, name: string, wanted?: string): Promise<Sheet> {
  const parts = unpack(bytes, name);
  if (!parts['xl/workbook.xml']) {
    const advice = 'If it is a spreadsheet, save it as .xlsx or CSV. If it is an archive, unpack it first.';
    throw new LochanError('bad_file', `${name} is a zip archive, but no Excel workbook. ${advice}`);
  }
  const { entries, epoch } = outlineOf(parts);
  const sheets = entries.map((sheet) => sheet.name);
  const candidates = entries.filter((sheet) =>
    wanted === undefined ? !/hidden/i.test(sheet.state ?? '') : sheet.name.toLowerCase() === wanted.toLowerCase(),
  );
  if (wanted !== undefined && candidates.length === 0) {
    const hint = didYouMean(wanted, sheets) || ` It has ${sheets.map((sheet) => `"${sheet}"`).join(', ')}.`;
    throw new LochanError('not_found', `${name} has no sheet "${wanted}".${hint}`);
  }
  // The reader would drop a cell such as #DIV/0! in silence, so it gets them as text.
  for (const path of Object.keys(parts).filter((path) => path.includes('sheets/'))) {
    const xml = decodeText(parts[path]);
    if (xml.includes('t="e"')) parts[path] = encodeText(xml.replace(/(<(?:\w+:)?c\s[^<>]*?\bt=)"e"/g, '$1"str"'));
  }
  // It would also inflate in workers made of blobs, which the page's policy may forbid.
  const stored = zipSync(parts, { level: 0 }).buffer as ArrayBuffer;
  for (const { name: sheet } of candidates) {
    const rows = await rowsOf(stored, sheet);
    if (rows.length > 0) return { sheet, sheets, rows, epoch };
  }
  const subject = wanted === undefined ? `Every visible sheet of ${name}` : `The sheet "${wanted}" of ${name}`;
  throw new LochanError('bad_file', `${subject} is empty.`);
}

/** Without a name, the sheet is the first that is neither hidden nor empty. */
export async function readWorkbook(blob: Blob, name: string, sheet?: string): Promise<Sheet> {
  try {
    return await read(await readBlob(blob, 0, blob.size), name, sheet);
  } catch (error) {
    if (error instanceof LochanError) throw error;
    const cause = (error as Error).message;
    throw new LochanError('bad_file', `${name} is a damaged Excel workbook or zip archive (${cause}). Get it again.`);
  }
}
