import { newId } from '../../core/ids';
import type { Preferences } from '../preferences';
import type { Limits, Query } from './query.svelte';
import { Tab, type Sheet } from './tab.svelte';

/** Each tab has a preference of its own, so that two windows never write over each other's. */
const PREFIX = 'tab.';
const DEFAULT_ROW_LIMIT = 100_000;
const GLANCE_ROWS = 1000;

/** The editor's tabs, of which there is always one. */
export class Tabs {
  all = $state.raw<readonly Tab[]>([]);
  /** The last one first. */
  closed = $state.raw<readonly Sheet[]>([]);
  /** When the user last typed or ran something, on the clock of `performance.now()`. */
  usedAt = 0;
  /** The editor takes the focus when it next shows a tab. */
  wantsFocus = false;
  #activeId = $state<string>();
  #rowLimit = $state(0);
  readonly #preferences: Preferences;
  readonly #newQuery: () => Query;

  constructor(preferences: Preferences, firstText: string, newQuery: () => Query) {
    this.#preferences = preferences;
    this.#newQuery = newQuery;
    this.#activeId = preferences.get('activeTab');
    this.#rowLimit = Number(preferences.get('rowLimit') ?? DEFAULT_ROW_LIMIT);
    for (const name of preferences.names()) this.#read(name);
    if (this.all.length === 0) this.open({ text: preferences.get('editorText') ?? firstText });
    preferences.set('editorText', undefined);
    preferences.watch((name) => this.#read(name));
  }

  get active(): Tab {
    return this.all.find(({ id }) => id === this.#activeId) ?? this.all[0];
  }

  set active({ id }: Tab) {
    this.#activeId = id;
    this.#preferences.set('activeTab', id);
  }

  /** Where a Run stops. 0 is nowhere. */
  get rowLimit(): number {
    return this.#rowLimit;
  }

  set rowLimit(rowLimit: number) {
    this.#rowLimit = rowLimit;
    this.#preferences.set('rowLimit', String(rowLimit));
  }

  get limits(): Limits {
    return { rowLimit: this.#rowLimit || undefined };
  }

  open({ text = '', name = this.#freeName(), ...rest }: Partial<Sheet> = {}): Tab {
    const openedAt = Math.max(Date.now(), ...this.all.map(({ sheet }) => sheet.openedAt + 1));
    const tab = this.#add(newId(), { openedAt, ...rest, name, text });
    this.#write(tab);
    return (this.active = tab);
  }

  /** Goes to the tab that has this name and text, and opens one if there is none. */
  show(sheet: Partial<Sheet>): Tab {
    const same = this.all.find(({ sheet: { name, text } }) => text === sheet.text && name === (sheet.name ?? name));
    return same ? (this.active = same) : this.open(sheet);
  }

  /** Shows the first rows of a dataset. */
  glance(name: string, path: string): void {
    const earlier = this.all.find(({ sheet }) => sheet.isGlance);
    const tab = this.show({ name, text: `SELECT * FROM ${path}`, isGlance: true });
    if (earlier && earlier !== tab) this.#remove(earlier);
    void tab.runPart(tab.sheet.text, { rowLimit: GLANCE_ROWS });
  }

  /** Goes to the tab that lies so many places to the right, round the end. */
  step(places: number): void {
    this.active = this.all[(this.all.indexOf(this.active) + places + this.all.length) % this.all.length];
  }

  close(tab: Tab): void {
    if (tab.sheet.text.trim()) this.closed = [tab.sheet, ...this.closed];
    this.#remove(tab);
  }

  reopen(): void {
    const [sheet, ...others] = this.closed;
    this.closed = others;
    if (sheet) this.open(sheet);
  }

  #freeName(): string {
    let number = 1;
    while (this.all.some(({ sheet }) => sheet.name === `Query ${number}`)) number++;
    return `Query ${number}`;
  }

  #add(id: string, sheet: Sheet): Tab {
    const tab = new Tab(id, sheet, this.#newQuery(), (edited) => this.#write(edited));
    this.all = [...this.all, tab].sort((a, b) => a.sheet.openedAt - b.sheet.openedAt);
    return tab;
  }

  #remove(tab: Tab): void {
    const [place, wasActive] = [this.all.indexOf(tab), tab === this.active];
    this.all = this.all.filter((other) => other !== tab);
    if (this.all.length === 0) this.open();
    else if (wasActive) this.active = this.all[Math.min(place, this.all.length - 1)];
    this.#preferences.set(PREFIX + tab.id, undefined);
    tab.query.close();
  }

  #write(tab: Tab): void {
    tab.isKept = this.#preferences.set(PREFIX + tab.id, JSON.stringify(tab.sheet));
  }

  /** The tab in view stays when another window closes it, and is stored again once it is edited. */
  #read(name: string): void {
    if (!name.startsWith(PREFIX)) return;
    const [id, json] = [name.slice(PREFIX.length), this.#preferences.get(name)];
    const tab = this.all.find((tab) => tab.id === id);
    if (tab && json) tab.sheet = JSON.parse(json);
    else if (json) this.#add(id, JSON.parse(json));
    else if (tab && tab !== this.active) this.#remove(tab);
  }
}
