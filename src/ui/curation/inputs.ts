import type { SqlType } from '../../core/types';

/** A control of a step's dialog: a list where it has choices, and otherwise a line of text. */
export interface Input {
  readonly name: string;
  readonly label: string;
  readonly initial: string;
  readonly choices?: Readonly<Record<string, string>>;
  readonly placeholder?: string;
  /** Texts to offer while typing. */
  readonly examples?: readonly string[];
}

export type Values = Readonly<Record<string, string>>;

export interface Transform {
  readonly label: string;
  readonly fits: (type: SqlType) => boolean;
  /** Those that show, given the values of the ones before them. */
  readonly inputs: (type: SqlType, values: Values) => readonly (Input | false)[];
  /** The new value of the column `x`, or of several columns. */
  readonly write: (x: string, values: Values, type: SqlType) => string | readonly string[];
  /** Where it makes a new column by default, the end of that column's name. */
  readonly suffix?: (values: Values, type: SqlType) => string;
  /** Settings to start with, each for the texts that match its `pattern`. The first that converts most values is taken. */
  readonly guesses?: (type: SqlType) => readonly Values[];
}

export const choice = (name: string, label: string, choices: Readonly<Record<string, string>>): Input => ({
  name,
  label,
  choices,
  initial: Object.keys(choices)[0],
});

/** Choices that go by their positions. */
export const byPlace = (labels: readonly string[]): Record<string, string> => Object.fromEntries(labels.entries());

/** The inputs that show, and their values: what the user gave, or else what they start with. */
export function settle(
  inputsOf: (values: Values) => readonly (Input | false)[],
  given: Values,
): { inputs: Input[]; values: Values } {
  const values: Record<string, string> = {};
  const inputs: Input[] = [];
  for (let next; (next = inputsOf(values).find((input) => input && !(input.name in values)));) {
    const value = given[next.name];
    values[next.name] = value !== undefined && (!next.choices || value in next.choices) ? value : next.initial;
    inputs.push(next);
  }
  return { inputs, values };
}
