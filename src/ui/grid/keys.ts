/** The header is row -1. */
export interface Cell {
  readonly row: number;
  readonly column: number;
}

/** Where a key moves from a cell, as in the ARIA grid pattern. The caller keeps the answer within the grid. */
export function moveByKey(event: KeyboardEvent, { row, column }: Cell, rowsPerScreen: number): Cell | undefined {
  const far = event.ctrlKey || event.metaKey;
  const step = far ? Infinity : 1;
  const moves: Partial<Record<string, Cell>> = {
    ArrowUp: { row: far ? 0 : row - 1, column },
    ArrowDown: { row: row + step, column },
    ArrowLeft: { row, column: column - step },
    ArrowRight: { row, column: column + step },
    PageUp: { row: Math.max(0, row - rowsPerScreen), column },
    PageDown: { row: row + rowsPerScreen, column },
    Home: { row: far ? 0 : row, column: 0 },
    End: { row: far ? Infinity : row, column: Infinity },
  };
  return event.altKey ? undefined : moves[event.key];
}
