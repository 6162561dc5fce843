import { LochanError } from '../../core/errors';
import { typeName, type SqlType } from '../../core/types';
import type { Sighting } from './cells';
import type { Layout } from './layout';
import type { Reading } from './readings';
import type { Fault, Finding } from './scan';
import { linesAt } from './text';

const cells = (count: number): string => (count === 1 ? '1 cell' : `${count} cells`);

/** The fault's offset counts from the start of the file. */
export async function errorOf(
  fault: Fault,
  name: string,
  { text, names, dialect }: Layout,
  givenTypes: readonly (SqlType | undefined)[],
): Promise<LochanError> {
  const [line] = await linesAt(text, [fault.at]);
  const refuse = (what: string): LochanError => new LochanError('bad_file', `In ${name}, line ${line} ${what}`);
  const quotes = `Mend it, or set the option quote to '' if quotes are just text.`;
  switch (fault.kind) {
    case 'encoding':
      return refuse(`is not valid UTF-8. Set the option encoding to the file's, such as 'windows-1252'.`);
    case 'unclosed':
      return refuse(`opens a quote that is not closed: the file may be truncated. ${quotes}`);
    case 'misquoted':
      return refuse(`has a quoted cell with more text after it. A quote inside a cell must be doubled. ${quotes}`);
    case 'cells': {
      const delimiter = JSON.stringify(String.fromCharCode(dialect.delimiter));
      const advice =
        fault.count > names.length
          ? `Put quotes around a cell with ${delimiter} in it, or set the option delimiter or skipRows.`
          : 'Set the option footerRows if it is under the table, or padRows if its last cells are meant to be empty.';
      return refuse(`has ${cells(fault.count)}, but the table's first row has ${names.length}. ${advice}`);
    }
    case 'value': {
      const type = givenTypes[fault.column];
      return new LochanError(
        'conversion',
        `In ${name}, line ${line} has "${fault.text}" in the column "${names[fault.column]}", which does not fit ` +
          `${type ? typeName(type) : 'its type'}. Mend it, or set the option nullWords if it stands for no value.`,
      );
    }
  }
}

function reasonOf({ doubt }: Reading, { nearly }: Finding, { text }: Sighting): string {
  if (doubt) return doubt;
  if (nearly === 'amount') return 'has a currency or a unit, which a number would lose. Take it off in SQL, and cast';
  if (/^(0|\+)\d+$/.test(text)) return 'is a code that a number would spoil. The option types can make it one';
  return `is not a ${nearly}. Set the option nullWords if it stands for no value, or footerRows if it is under the table`;
}

/** For each column that looks like values but is text, why. Each chunk's offsets count from its `start`. */
export async function doubtsOf(
  { text, names }: Layout,
  readings: readonly Reading[],
  chunks: readonly { readonly start: number; readonly findings: readonly Finding[] }[],
): Promise<{ column: number; reason: string }[]> {
  const doubts = names.flatMap((_, column) => {
    const chunk = chunks.find(({ findings }) => findings[column].example?.text);
    const finding = chunk?.findings[column];
    return chunk && finding?.example
      ? [{ column, finding, example: finding.example, at: chunk.start + finding.example.at }]
      : [];
  });
  const lines = await linesAt(
    text,
    doubts.map(({ at }) => at),
  );
  return doubts.map(({ column, finding, example }, i) => ({
    column,
    reason: `"${example.text}" in line ${lines[i]} ${reasonOf(readings[column], finding, example)}.`,
  }));
}
