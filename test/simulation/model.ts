/** What a workspace should hold, and whether some order of the statements that overlapped explains what it does hold. */
import { isDeepStrictEqual } from 'node:util';

export interface Row {
  id: number;
  g: number;
  n: number;
}

export interface Table {
  rows: Row[];
  hasNote?: boolean;
  offset?: number;
  reflections?: string[];
}

/** Tables by name. The remote file is one of them. */
export type State = Record<string, Table>;

export class Refusal extends Error {
  constructor(readonly code: string) {
    super(code);
  }
}

export interface Action {
  readonly text: string;
  run(db, signal: AbortSignal): Promise<unknown>;
  /** Changes the state, and gives what `run` must give, if that is known. It throws a `Refusal` where `run` must fail. */
  apply(state: State): unknown;
}

/** An action that was `hindered` by a fault must have changed nothing, and one that was `lost` all or nothing. */
export type Outcome = { value: unknown } | { refusal: string } | 'hindered' | 'lost';

/** The states that an action with this outcome can leave. */
function statesAfter(state: State, action: Action, outcome: Outcome): State[] {
  if (outcome === 'hindered') return [state];
  const next = structuredClone(state);
  try {
    const value = action.apply(next);
    if (outcome === 'lost') return [next, state];
    return 'value' in outcome && (value === undefined || isDeepStrictEqual(value, outcome.value)) ? [next] : [];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return outcome === 'lost' || ('refusal' in outcome && outcome.refusal === error.code) ? [state] : [];
  }
}

/** The states that these actions can leave, when run one at a time in any order that gives their outcomes. */
export function* serialOutcomes(state: State, ended: readonly [Action, Outcome][]): Generator<State> {
  if (ended.length === 0) yield state;
  for (const [i, [action, outcome]] of ended.entries())
    for (const next of statesAfter(state, action, outcome)) yield* serialOutcomes(next, ended.toSpliced(i, 1));
}

export const sorted = (rows: readonly Row[]) => rows.toSorted((a, b) => a.id - b.id || a.g - b.g || a.n - b.n);

export function totalsOf(rows: readonly Row[]) {
  return [...new Set(rows.map(({ g }) => g))].sort().map((g) => {
    const group = rows.filter((row) => row.g === g);
    return { g, count: group.length, total: group.reduce((sum, { n }) => sum + n, 0) };
  });
}

/** The form in which states are compared. */
export const canonical = (state: State): State =>
  Object.fromEntries(
    Object.entries(state).map(([name, { rows, hasNote = false, offset, reflections = [] }]) => [
      name,
      { rows: sorted(rows), hasNote, offset, reflections: reflections.toSorted() },
    ]),
  );
