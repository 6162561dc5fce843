export interface MenuItem {
  readonly label: string;
  readonly run: () => unknown;
  /** It starts a group, and has a line above it. */
  readonly divided?: boolean;
}
