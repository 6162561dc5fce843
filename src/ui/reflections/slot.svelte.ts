import { quoteName } from '../../sql/names';
import { Activity } from '../activity.svelte';
import type { Dataset, Reflection } from '../catalog/items';
import type { Workbench } from '../workbench.svelte';
import { createStatement, emptyLayout, listFields, readLayout, type FieldLists, type Layout } from './layout';

/** A reflection that exists, or the place of one that switching on will create. */
export interface Place {
  readonly dataset: Dataset;
  readonly type: Reflection['type'];
  readonly name: string;
  readonly reflection?: Reflection;
}

const spell = (layout: Layout): string => JSON.stringify(listFields(layout));

/** What one switch does. */
export class Slot {
  readonly activity = new Activity();
  /** The fields being edited, while they are. */
  editing = $state<Layout>();
  /** The fields last saved, which outlive a build that fails. */
  #chosen = $state.raw<FieldLists>();
  #suggested = $state.raw<FieldLists>();
  /** The fields as they were when editing began. */
  #unedited = $state<string>();
  #switchingOn = $state(false);
  readonly #workbench: Workbench;
  readonly #place: () => Place;

  constructor(workbench: Workbench, place: () => Place) {
    this.#workbench = workbench;
    this.#place = place;
  }

  /** Absent until a suggestion has been asked for. */
  get fields(): FieldLists | undefined {
    return this.#place().reflection ?? this.#chosen ?? this.#suggested;
  }

  /** Asks the engine, which reads the dataset's first rows. */
  async suggest(signal?: AbortSignal): Promise<FieldLists> {
    const { dataset, type } = this.#place();
    const suggestions = await this.#workbench.rows<FieldLists>(`SUGGEST REFLECTIONS FOR ${dataset.path}`, signal);
    return (this.#suggested = suggestions.find((fields) => fields.type === type) ?? listFields(emptyLayout(type)));
  }

  get on(): boolean {
    const { reflection } = this.#place();
    return this.activity.running ? this.#switchingOn : reflection !== undefined && reflection.status !== 'DISABLED';
  }

  get isChanged(): boolean {
    return !!this.editing && spell(this.editing) !== this.#unedited;
  }

  get failure(): string | undefined {
    return this.activity.failure ?? this.#place().reflection?.last_failure_message ?? undefined;
  }

  toggle(): void {
    const { reflection } = this.#place();
    if (this.activity.running) this.activity.cancel();
    else if (this.editing && isComplete(this.editing) && !this.on && (!reflection || this.isChanged))
      void this.save(this.editing);
    else if (reflection) void this.#change(!this.on, this.#alter(this.on ? 'DISABLE' : 'ENABLE'));
    else
      void this.#withLayout(true, (layout) => {
        if (isComplete(layout)) void this.save(layout);
        else this.editing = layout;
      });
  }

  edit(): Promise<void> {
    return this.#withLayout(this.on, (layout) => {
      this.editing = layout;
      this.#unedited = spell(layout);
    });
  }

  revert(): Promise<void> {
    this.#chosen = undefined;
    return this.edit();
  }

  /** Builds it, unless only its name has changed. A build that fails leaves the old one. */
  save(layout: Layout, newName?: string): Promise<boolean> {
    const { dataset, name, reflection } = this.#place();
    const fields = (this.#chosen = listFields(layout));
    if (!reflection) return this.#change(true, createStatement(dataset.path, newName ?? name, fields));
    const isRenamed = newName !== undefined && newName !== name;
    const builds = this.isChanged || !isRenamed;
    const statements = [
      builds && createStatement(dataset.path, name, fields, true),
      isRenamed && `${this.#alter('RENAME')} TO ${quoteName(newName)}`,
    ];
    return this.#change(builds || this.on, statements.filter(Boolean).join('; '));
  }

  remove(): void {
    this.#chosen = this.editing = undefined;
    void this.#change(false, this.#alter('DROP'));
  }

  async #withLayout(switchingOn: boolean, use: (layout: Layout) => void): Promise<void> {
    this.#switchingOn = switchingOn;
    let layout: Layout | undefined;
    await this.activity.run(async ({ signal }) => {
      layout = await readLayout(
        this.#place().reflection ?? this.#chosen ?? this.#suggested ?? (await this.suggest(signal)),
      );
    });
    if (layout) use(layout);
  }

  #alter(verb: string): string {
    const { dataset, name } = this.#place();
    return `ALTER DATASET ${dataset.path} ${verb} REFLECTION ${quoteName(name)}`;
  }

  #change(switchingOn: boolean, sql: string): Promise<boolean> {
    this.#switchingOn = switchingOn;
    return this.#workbench.change(this.activity, sql);
  }
}

export const isComplete = ({ display, dimensions, measures }: Layout): boolean =>
  display.length + dimensions.length + measures.length > 0;
