import { MediaQuery } from 'svelte/reactivity';
import type { Preferences } from '../preferences';

/** Light or dark: as the system has it, until the user chooses the other. */
export class Theme {
  readonly #systemIsDark = new MediaQuery('prefers-color-scheme: dark');
  readonly #preferences: Preferences;
  #chosen = $state<string>();

  constructor(preferences: Preferences) {
    this.#preferences = preferences;
    this.#chosen = preferences.get('theme');
  }

  get current(): string {
    return this.#chosen ?? this.#ofSystem;
  }

  get other(): string {
    return this.current === 'dark' ? 'light' : 'dark';
  }

  get #ofSystem(): string {
    return this.#systemIsDark.current ? 'dark' : 'light';
  }

  switch(): void {
    this.#chosen = this.other === this.#ofSystem ? undefined : this.other;
    this.#preferences.set('theme', this.#chosen);
  }
}
