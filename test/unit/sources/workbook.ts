import { strToU8, zipSync } from 'fflate';

/** A cell that has a date's format, by Excel's count of days. */
export const serial = (days: number) => ({ xml: `s="1"><v>${days}</v>` });
export const failure = (text: string) => ({ xml: `t="e"><v>${text}</v>` });

function cellOf(cell, place) {
  if (cell === null) return '';
  if (typeof cell === 'string') return `<c r="${place}" t="inlineStr"><is><t>${cell}</t></is></c>`;
  return `<c r="${place}" ${cell.xml ?? `t="${typeof cell === 'boolean' ? 'b' : 'n'}"><v>${Number(cell)}</v>`}</c>`;
}

const rowOf = (cells, i) =>
  `<row r="${i + 1}">${cells.map((cell, j) => cellOf(cell, String.fromCharCode(65 + j) + (i + 1))).join('')}</row>`;

/** An .xlsx file of rows by sheet. A sheet whose name starts with `_` is hidden. */
export function workbook(sheets: Record<string, unknown[][]>, properties = '') {
  const names = Object.keys(sheets);
  const kind = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const entries = names.map(
    (name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="r${i}" ${name[0] === '_' ? 'state="hidden"' : ''}/>`,
  );
  const links = names.map(
    (_, i) => `<Relationship Id="r${i}" Type="${kind}/worksheet" Target="worksheets/s${i}.xml"/>`,
  );
  const parts = [
    [
      'xl/workbook.xml',
      `<workbook xmlns:r="${kind}"><workbookPr ${properties}/><sheets>${entries.join('')}</sheets></workbook>`,
    ],
    ['xl/_rels/workbook.xml.rels', `<Relationships>${links.join('')}</Relationships>`],
    ['xl/styles.xml', '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>'],
    ...names.map((name, i) => [
      `xl/worksheets/s${i}.xml`,
      `<worksheet><sheetData>${sheets[name].map(rowOf).join('')}</sheetData></worksheet>`,
    ]),
  ];
  return new File([zipSync(Object.fromEntries(parts.map(([path, xml]) => [path, strToU8(xml)])))], 'book.xlsx');
}
