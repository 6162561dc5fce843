/** Holds a lock of this worker's name until it ends, and tells the page, which then waits for that lock. */
export function holdLifeline(): void {
  const hold = (): Promise<never> => {
    postMessage(self.name);
    return new Promise(() => {});
  };
  // Insecure pages have no locks, and sandboxed ones are refused them. There, only a crash is noticed.
  navigator.locks?.request(self.name, hold).catch(() => undefined);
}
