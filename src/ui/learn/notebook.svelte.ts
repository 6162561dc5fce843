import { SvelteMap } from 'svelte/reactivity';
import { Preferences } from '../preferences';
import { digestOf } from './format/blocks';
import { exercisesOf, type Editable, type ExerciseBlock, type Lesson } from './format/lesson';

const STANDINGS = {
  blank: 'Not answered',
  unchecked: 'Not checked',
  wrong: 'Not yet correct',
  correct: 'Correct',
  altered: 'Correct, on data that the learner had changed',
};

type Standing = keyof typeof STANDINGS;

export const wordsFor = (standing: Standing): string => STANDINGS[standing];

export const isSolved = (standing: Standing): boolean => standing === 'correct' || standing === 'altered';

/** A mark holds only for the answer and the exercise that it was given for. */
const sealOf = ({ reference, isOrdered, mustAccelerate }: ExerciseBlock, answer: string): string =>
  digestOf(JSON.stringify([answer, reference.text, isOrdered, mustAccelerate]));

/** What the learner has written in one lesson. Each entry is stored as it is typed, and apart, so two tabs lose none. */
export class Notebook {
  /** False once the browser has refused to store something. */
  isKept = $state(true);
  readonly #entries = new SvelteMap<string, string>();
  readonly #store: Preferences;

  constructor(lessonKey: string) {
    this.#store = new Preferences(`lesson ${lessonKey}`);
    for (const name of this.#store.names()) this.#entries.set(name, this.#store.get(name) ?? '');
  }

  textOf({ key, text }: Pick<Editable, 'key' | 'text'>): string {
    return this.#entries.get(key) ?? text;
  }

  isEdited({ key }: Editable): boolean {
    return this.#entries.has(key);
  }

  write({ key, text: original }: Pick<Editable, 'key' | 'text'>, text: string): void {
    if (text === original) this.#entries.delete(key);
    else this.#entries.set(key, text);
    if (!this.#store.set(key, this.#entries.get(key))) this.isKept = false;
  }

  standingOf(exercise: ExerciseBlock): Standing {
    const [standing, seal] = (this.#entries.get(`mark ${exercise.name}`) ?? '').split(' ');
    if (seal === sealOf(exercise, this.textOf(exercise.start)) && Object.hasOwn(STANDINGS, standing))
      return standing as Standing;
    return this.isEdited(exercise.start) ? 'unchecked' : 'blank';
  }

  solvedIn(lesson: Lesson): number {
    return exercisesOf(lesson).filter((exercise) => isSolved(this.standingOf(exercise))).length;
  }

  record(exercise: ExerciseBlock, answer: string, standing: Standing): void {
    this.write({ key: `mark ${exercise.name}`, text: '' }, `${standing} ${sealOf(exercise, answer)}`);
  }

  clear(): void {
    for (const name of this.#store.names()) this.#store.set(name, undefined);
    this.#entries.clear();
  }
}
