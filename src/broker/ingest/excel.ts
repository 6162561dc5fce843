import { LochanError } from '../../core/errors';
import { findLayout } from '../../sources/csv/layout';
import type { ReadOptions } from '../../sources/options';
import { importCsv } from './csv';
import { sameName, type Contents, type Import } from './import';

export async function importExcel(request: Import): Promise<Contents> {
  const { blob, options: given, context } = request;
  const task = { blob, name: request.name, options: given };
  const { text, lines, kinds, sheet, sheets } = await context.leaves[0].perform('sheetAsText', task);
  const name = `the sheet "${sheet}" of ${request.name}`;
  const rowAt = (line: number): number => lines.findLastIndex((start) => start <= line) + 1;
  const inRows = (message: string): string =>
    message.replace(/\bline (\d+)/, (_, line) => `row ${rowAt(Number(line))}`).replace('the lines', 'the rows');
  const options: ReadOptions = {
    ...given,
    delimiter: ',',
    quote: undefined,
    encoding: undefined,
    decimal: given.decimal ?? '.',
    skipRows: given.skipRows && lines[Math.min(given.skipRows, lines.length - 1)] - 1,
  };
  const notes =
    sheets.length > 1 && !given.sheet ? [`The sheet "${sheet}" was read. The option sheet picks another.`] : [];
  try {
    const types = { ...given.types };
    for (const [i, column] of (await findLayout(text, name, options, ',')).names.entries()) {
      if (!kinds[i] || request.into || Object.keys(types).some((other) => sameName(other, column))) continue;
      types[column] = kinds[i] === 'digits' ? 'VARCHAR' : 'INTERVAL';
      if (kinds[i] === 'digits')
        notes.push(`The column "${column}" stays text, as it is in the workbook. The option types can change that.`);
    }
    const contents = await importCsv({ ...request, blob: text, name, options: { ...options, types } }, ',');
    const { header, dateOrder, skipRows = 0 } = contents.settled ?? {};
    return {
      ...contents,
      notes: [...notes, ...contents.notes.map(inRows)],
      settled: { sheet, header, dateOrder, skipRows: rowAt(skipRows + 1) - 1 },
      sheets,
    };
  } catch (error) {
    // One that is not about the text, such as that of a full store, may have the import run again.
    if (!(error instanceof LochanError) || inRows(error.message) === error.message) throw error;
    throw new LochanError(error.code, inRows(error.message));
  }
}
