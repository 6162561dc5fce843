/** The rows and columns of a nested table, which is a pivot whose only column is the total. */
import { idOf, type Group, type Path } from '../queries/groups';
import type { Figure, Sheet } from './sheet';

/** One number of each cell. */
export interface Part {
  readonly figure: Figure;
  readonly kind: 'amount' | 'share' | 'earlier' | 'change';
  readonly label: string;
}

export function partsOf(sheet: Sheet): Part[] {
  const isPivot = sheet.answer.columns.levels.length > 0;
  return sheet.figures.flatMap((figure) => {
    const labels = {
      amount: figure.label,
      share: figure.hasShare && `% of ${sheet.view.percent}`,
      earlier: sheet.isCompared && !isPivot && 'Before',
      change: sheet.isCompared && 'Change',
    };
    return Object.entries(labels).flatMap(([kind, label]) =>
      label === false ? [] : { figure, label, kind: kind as Part['kind'] },
    );
  });
}

/** Each group before its children, unless it is folded. */
export const linesOf = (group: Group, folded: ReadonlySet<string>): Group[] =>
  folded.has(idOf(group.path)) ? [group] : [group, ...group.children.flatMap((child) => linesOf(child, folded))];

/** Each subtotal after its parts. */
export const columnsOf = (group: Group): Path[] => [...group.children.flatMap(columnsOf), group.path];

export interface Heading {
  readonly path: Path;
  /** It is over the total of the group at `path`, and not over its parts. */
  readonly isTotal: boolean;
  columns: number;
}

/** The headings of one level of columns. A total's reaches down through the levels below it. */
export function headingsAt(columns: readonly Path[], depth: number): Heading[] {
  const headings: Heading[] = [];
  for (const column of columns.filter(({ length }) => length >= depth)) {
    const [path, isTotal, last] = [column.slice(0, depth + 1), column.length === depth, headings.at(-1)];
    if (last && !isTotal && !last.isTotal && idOf(last.path) === idOf(path)) last.columns++;
    else headings.push({ path, isTotal, columns: 1 });
  }
  return headings;
}

/** The arrows move among a table's buttons, of which only the last visited is a stop for Tab. */
export function moveFocus(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const steps: Partial<Record<string, [number, number]>> = {
    ArrowUp: [-1, 0],
    ArrowDown: [1, 0],
    ArrowLeft: [0, -1],
    ArrowRight: [0, 1],
  };
  const [step, from] = [steps[event.key], event.target];
  if (!step || !(from instanceof HTMLButtonElement)) return;
  const rows = [...event.currentTarget.querySelectorAll('tr:has(button)')];
  const buttonsIn = (row?: Element): HTMLButtonElement[] => [...(row?.querySelectorAll('button') ?? [])];
  const row = rows.findIndex((one) => one.contains(from));
  // From the right, since only some rows start with a button to fold them.
  const place = buttonsIn(rows[row]).length - buttonsIn(rows[row]).indexOf(from) - step[1];
  const buttons = buttonsIn(rows[row + step[0]]);
  const to = buttons[Math.max(0, buttons.length - Math.max(1, place))];
  event.preventDefault();
  if (!to) return;
  for (const stop of event.currentTarget.querySelectorAll<HTMLElement>('tbody [tabindex="0"]')) stop.tabIndex = -1;
  to.tabIndex = 0;
  to.focus();
}
