export interface Sorting {
  readonly column: number;
  readonly descending: boolean;
}

/** A header's presses go from ascending to descending to the result's own order. */
export function nextSorting(sorting: Sorting | undefined, column: number): Sorting | undefined {
  if (sorting?.column !== column) return { column, descending: false };
  return sorting.descending ? undefined : { column, descending: true };
}
