import { LochanError } from '../../core/errors';

/** A statement has learned that a table is not as it was planned for. Nothing has run yet, so it starts again. */
export class Outdated extends LochanError {
  constructor(table: string) {
    super('source_changed', `The files or columns of ${table} keep changing. Try again.`);
  }
}
