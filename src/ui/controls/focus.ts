/** Moves the focus along a list of elements, where the key is an arrow up or down, Home or End. */
export function stepFocus(event: KeyboardEvent, elements: readonly HTMLElement[]): void {
  const at = elements.findIndex((element) => element === event.target);
  const places: Partial<Record<string, number>> = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 };
  const place = places[event.key];
  if (at < 0 || place === undefined) return;
  event.preventDefault();
  elements.at(place % elements.length)?.focus();
}
