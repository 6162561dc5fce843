const folded = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

/** Whether a text holds any of the words, without regard to case or accents. */
export const holdsAny = (text: string, words: string): boolean =>
  (folded(words).match(/\S+/g) ?? []).some((word) => folded(text).includes(word));

/**
 * The items in whose texts every one of the words occurs, best first. An item's first text is its name: a name that
 * begins with the words is better than one that holds them, and that is better than a match elsewhere.
 */
export function search<Item>(
  items: readonly Item[],
  words: string,
  textsOf: (item: Item) => readonly string[],
): Item[] {
  const phrase = folded(words).trim();
  const wanted = phrase.split(/\s+/);
  const ranked = items.flatMap((item) => {
    const texts = textsOf(item).map(folded);
    if (!wanted.every((word) => texts.some((text) => text.includes(word)))) return [];
    const [name] = texts;
    const merits = [name === phrase, name.startsWith(phrase), wanted.every((word) => name.includes(word))];
    return [{ item, rank: merits.filter(Boolean).length }];
  });
  return ranked.sort((a, b) => b.rank - a.rank).map(({ item }) => item);
}
