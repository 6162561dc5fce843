import type { LochanError } from '../../client';
import { asLochanError } from '../activity.svelte';
import type { Whole } from '../results/whole';
import type { Workbench } from '../workbench.svelte';
import type { Edit } from './edits';
import { readShape } from './read';
import { printShape, type Shape } from './shape';
import type { Step } from './steps.svelte';

/** A step that can be taken. */
export interface Plan {
  readonly label: string;
  readonly edit: Edit;
  /** The column to show afterwards. */
  readonly column?: number;
  /** A query of the held rows that shows what it does. The default is the step itself. */
  readonly preview?: string;
  /** A query of the held rows whose one value, `remark`, tells of its effect. */
  readonly remark?: string;
}

/** The steps that can be taken from one result. */
export class Curation {
  error = $state.raw<LochanError>();
  #shape?: Shape;

  constructor(
    readonly whole: Whole,
    readonly query: string,
    readonly workbench: Workbench,
    private readonly ontake: (step: Step, column?: number) => void,
  ) {}

  get names(): string[] {
    return this.whole.fields.map(({ name }) => name);
  }

  sqlAfter(edit: Edit): string {
    return printShape(edit((this.#shape ??= readShape(this.query, this.names))));
  }

  take({ label, edit, column }: Plan): void {
    try {
      this.ontake({ label, sql: this.sqlAfter(edit) }, column);
    } catch (error) {
      this.error = asLochanError(error);
    }
  }
}
