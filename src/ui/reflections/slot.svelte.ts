import { quoteName } from '../../sql/names';
import { Activity } from '../activity.svelte';
import type { Dataset, Reflection } from '../catalog.svelte';
import type { Workbench } from '../workbench.svelte';
import { createStatement, listFields, readLayout, type FieldLists, type Layout } from './layout';
import { suggestLayout } from './suggest';

/** A reflection that exists, or the place of one that switching on will create. */
export interface Place {
  readonly dataset: Dataset;
  readonly type: Reflection['type'];
  readonly name: string;
  readonly reflection?: Reflection;
}

/** What one switch does. */
export class Slot {
  readonly activity = new Activity();
  /** The fields being edited, while they are. */
  editing = $state<Layout>();
  /** The fields last saved, which outlive a build that fails. */
  #chosen = $state.raw<FieldLists>();
  #switchingOn = $state(false);
  readonly #workbench: Workbench;
  readonly #place: () => Place;

  constructor(workbench: Workbench, place: () => Place) {
    this.#workbench = workbench;
    this.#place = place;
  }

  get fields(): FieldLists {
    const { dataset, type, reflection } = this.#place();
    return reflection ?? this.#chosen ?? listFields(suggestLayout(dataset, type));
  }

  get on(): boolean {
    const { reflection } = this.#place();
    return this.activity.running ? this.#switchingOn : reflection !== undefined && reflection.status !== 'DISABLED';
  }

  toggle(): void {
    const { dataset, type, reflection } = this.#place();
    if (this.activity.running) this.activity.cancel();
    else if (reflection) this.#change(!this.on, this.#alter(this.on ? 'DISABLE' : 'ENABLE'));
    else if (this.#chosen) this.#build(this.#chosen);
    else {
      const suggested = suggestLayout(dataset, type);
      if (isComplete(suggested)) this.#build(listFields(suggested));
      else this.editing = suggested;
    }
  }

  async edit(): Promise<void> {
    const { dataset, type, reflection } = this.#place();
    const saved = reflection ?? this.#chosen;
    this.editing = saved ? await readLayout(saved) : suggestLayout(dataset, type);
  }

  save(layout: Layout): void {
    this.#chosen = listFields(layout);
    this.#build(this.#chosen);
  }

  remove(): void {
    this.#chosen = this.editing = undefined;
    this.#change(false, this.#alter('DROP'));
  }

  #build(fields: FieldLists): void {
    const { dataset, name, reflection } = this.#place();
    const create = createStatement(dataset.path, name, fields);
    this.#change(true, reflection ? `${this.#alter('DROP')}; ${create}` : create);
  }

  #alter(verb: string): string {
    const { dataset, name } = this.#place();
    return `ALTER DATASET ${dataset.path} ${verb} REFLECTION ${quoteName(name)}`;
  }

  #change(switchingOn: boolean, sql: string): void {
    this.#switchingOn = switchingOn;
    void this.#workbench.change(this.activity, sql);
  }
}

export const isComplete = ({ display, dimensions, measures }: Layout): boolean =>
  display.length + dimensions.length + measures.length > 0;
