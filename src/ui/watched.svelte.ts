import { asLochanError } from './activity.svelte';
import { getWorkbench } from './workbench.svelte';

const POLL_MILLIS = 700;

/** A value that is read again and again while its component shows, and at once when what it is read from changes. */
export class Watched<Value> {
  value = $state.raw<Value>();
  error = $state<string>();
  loaded = $state(false);

  /** `read` follows the state that it uses before its first `await`. */
  constructor(read: () => Promise<Value>, isFinal: (value: Value) => boolean = () => false) {
    $effect(() => {
      let timer: ReturnType<typeof setTimeout> | undefined;
      let isStopped = false;
      const look = async (): Promise<void> => {
        try {
          const value = await read();
          if (isStopped) return;
          [this.value, this.error, this.loaded] = [value, undefined, true];
          if (isFinal(value)) return;
        } catch (error) {
          if (isStopped) return;
          this.error = asLochanError(error).message;
        }
        wait();
      };
      const wait = (): void => void (timer = setTimeout(() => (document.hidden ? wait() : look()), POLL_MILLIS));
      void look();
      return () => {
        isStopped = true;
        clearTimeout(timer);
      };
    });
  }
}

/** A query of the system tables that runs again whenever the catalog is read. Make it while a component starts. */
export class Reading<Row> extends Watched<readonly Row[]> {
  constructor(sql: () => string) {
    const workbench = getWorkbench();
    const read = (): Promise<Row[]> => {
      void workbench.catalog.readings;
      return workbench.rows<Row>(sql());
    };
    super(read, () => true);
  }

  get rows(): readonly Row[] {
    return this.value ?? [];
  }
}
