import type { Component } from 'svelte';

interface Closable {
  onclose: () => void;
}

type Loader<Props> = () => Promise<{ default: Component<Props & Closable> }>;

interface OpenDialog {
  readonly loading: Promise<{ default: Component<Closable> }>;
  readonly props: Closable;
}

/** The dialogs that are open, the topmost last. Each one's code is downloaded when it is first shown. */
export class Dialogs {
  open = $state.raw<readonly OpenDialog[]>([]);

  /** Resolves when the dialog has closed. */
  show<Props extends object>(load: Loader<Props>, props: NoInfer<Omit<Props, 'onclose'>>): Promise<void> {
    return new Promise((resolve) => {
      const onclose = (): void => {
        this.open = this.open.filter((other) => other !== dialog);
        resolve();
      };
      const dialog = { loading: load() as OpenDialog['loading'], props: { ...props, onclose } };
      this.open = [...this.open, dialog];
    });
  }

  /** Resolves to whether the user agrees to a large download. */
  async confirmFetch(bytes: number): Promise<boolean> {
    let agreed = false;
    await this.show(() => import('./data/DownloadDialog.svelte'), { bytes, onagree: () => (agreed = true) });
    return agreed;
  }
}
