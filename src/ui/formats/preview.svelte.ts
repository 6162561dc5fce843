import type { AddOptions, HostOptions, Lochan, Preview, PreviewOptions } from '../../client';
import { Activity } from '../activity.svelte';

/** Options as a form changes them. */
export type Settings = Editable<AddOptions & HostOptions>;
type Editable<Options> = { -readonly [Option in keyof Options]: Options[Option] };

const PAUSE_MILLIS = 200;
const ROWS = 30;

/** What a file would give with the options that are being edited. It is made while a component starts. */
export class LivePreview {
  readonly activity = new Activity();
  /** The last one that succeeded. It stays while other options fail, so that they can be taken back. */
  value = $state.raw<Preview>();
  /** The options have changed since `value` or the activity's error. */
  stale = $state(true);

  constructor(db: Promise<Lochan>, source: () => File | string | undefined, options: () => PreviewOptions) {
    $effect(() => {
      void source();
      this.value = undefined;
    });
    $effect(() => {
      const file = source();
      this.stale = true;
      if (!file) return;
      const given = $state.snapshot(options()) as PreviewOptions;
      let isLatest = true;
      const timer = setTimeout(async () => {
        await this.activity.run(async (controls) => {
          const preview = await (await db).preview(file, { ...given, ...controls, limit: ROWS });
          if (isLatest) this.value = preview;
        });
        if (isLatest) this.stale = false;
      }, PAUSE_MILLIS);
      return () => {
        isLatest = false;
        clearTimeout(timer);
        this.activity.cancel();
      };
    });
  }
}
