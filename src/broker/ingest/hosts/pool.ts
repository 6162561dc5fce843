/** As many as a browser sends to one host at a time. */
const AT_ONCE = 6;

/** Works on a few items at a time. After a failure it lets those under way end, and throws. */
export async function inPool<Item>(items: readonly Item[], work: (item: Item) => Promise<void>): Promise<void> {
  const failures: unknown[] = [];
  let next = 0;
  async function drain(): Promise<void> {
    while (next < items.length && failures.length === 0)
      await work(items[next++]).catch((error) => failures.push(error));
  }
  await Promise.all(Array.from({ length: AT_ONCE }, drain));
  if (failures.length > 0) throw failures[0];
}
