import type { Hint } from '../sql/ast';
import { sameName } from './definition';

interface Named {
  readonly id: string;
  readonly name: string;
}

const LISTING = ['CONSIDER_REFLECTIONS', 'EXCLUDE_REFLECTIONS', 'CHOOSE_REFLECTIONS'];

const isCalled = ({ id, name }: Named, given: string): boolean => given === id || sameName(given, name);

/** What a query's hints say about reflections, which they give by name or by id. */
export class Hints {
  readonly isOff: boolean;
  readonly #considered: readonly string[];
  readonly #excluded: readonly string[];
  readonly #chosen: readonly string[];

  constructor(hints: readonly Hint[], enabled: boolean) {
    this.isOff =
      !enabled || hints.some(({ name, args }) => name === 'NO_REFLECTIONS' && !sameName(args[0] ?? '', 'false'));
    [this.#considered, this.#excluded, this.#chosen] = LISTING.map((wanted) =>
      hints.flatMap(({ name, args }) => (name === wanted ? args : [])),
    );
  }

  /** Why a reflection may not be used, if it may not. */
  objectionTo(reflection: Named): string | undefined {
    const isIn = (list: readonly string[]): boolean => list.some((given) => isCalled(reflection, given));
    if (this.isOff) return 'Reflections are off for this query, by use_reflections or a NO_REFLECTIONS hint.';
    if (isIn(this.#excluded)) return 'The EXCLUDE_REFLECTIONS hint names it.';
    if (this.#considered.length && !isIn(this.#considered) && !isIn(this.#chosen))
      return 'The CONSIDER_REFLECTIONS hint does not name it.';
    return undefined;
  }

  chooses(reflection: Named): boolean {
    return this.#chosen.some((given) => isCalled(reflection, given));
  }

  /** The names in the hints that none of these reflections has. */
  unknownAmong(reflections: readonly Named[]): string[] {
    const given = new Set([...this.#considered, ...this.#excluded, ...this.#chosen]);
    return [...given].filter((name) => !reflections.some((reflection) => isCalled(reflection, name)));
  }
}
