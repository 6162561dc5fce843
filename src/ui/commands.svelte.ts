import { onMount } from 'svelte';
import { SvelteSet } from 'svelte/reactivity';

export interface Command {
  readonly label: string;
  /** The heading that the palette lists it under. */
  readonly group: string;
  /** A shortcut such as `Mod+Shift+Enter` or `Alt+N`, where Mod is ⌘ on Apple's devices and Ctrl elsewhere. */
  readonly keys?: string;
  readonly run: () => unknown;
}

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);
const SHOWN_KEYS: Partial<Record<string, string>> = IS_APPLE ? { Mod: '⌘', Alt: '⌥', Shift: '⇧' } : { Mod: 'Ctrl' };

/** A shortcut as the user's keyboard has it. */
export const spellKeys = (keys: string): string =>
  keys
    .split('+')
    .map((key) => SHOWN_KEYS[key] ?? key)
    .join(' ');

/** A tooltip for a command's button. */
export const hintOf = ({ label, keys }: Command): string => (keys ? `${label} (${spellKeys(keys)})` : label);

function keysOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  // With ⌥, or in another alphabet, a letter's key gives some other character.
  const name = key.length === 1 && key > '~' ? code.replace(/^(Key|Digit)/, '') : key;
  const held = [(ctrlKey || metaKey) && 'Mod', altKey && 'Alt', shiftKey && 'Shift'];
  return [...held.filter(Boolean), name].join('+').toLowerCase();
}

/** What the palette lists and the shortcuts do. */
export class Commands {
  readonly #offers = new SvelteSet<() => readonly Command[]>();

  /** The latest offer's come first. */
  get all(): Command[] {
    return [...this.#offers].reverse().flatMap((offer) => offer());
  }

  /** Call it while a component starts. The commands last as long as the component, and are asked for when needed. */
  offer(commands: () => readonly Command[]): void {
    onMount(() => {
      this.#offers.add(commands);
      return () => this.#offers.delete(commands);
    });
  }

  /** Runs the command whose shortcut this is, if there is one. */
  press(event: KeyboardEvent): void {
    if (event.defaultPrevented || event.repeat || !(event.ctrlKey || event.metaKey || event.altKey)) return;
    const pressed = keysOf(event);
    const command = this.all.find(({ keys }) => keys?.toLowerCase() === pressed);
    if (!command) return;
    event.preventDefault();
    command.run();
  }
}
