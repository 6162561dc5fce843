import { cancelled } from '../broker/link';
import type { FilePiece } from '../broker/protocol';
import { LochanError, present } from '../core/errors';
import type { QueryOptions } from './types';

/** A job waits while this much of its file is unread. */
const UNREAD_BYTES = 8 << 20;

/** Makes streams of the files that one job sends. */
export class FileReceiver {
  #file?: { readonly writer: WritableStreamDefaultWriter<Uint8Array>; readonly handled: Promise<unknown> };
  #controller?: TransformStreamDefaultController<Uint8Array>;

  constructor(private readonly onFile: QueryOptions['onFile']) {}

  /** Resolves when there is room for the next piece; after the last, when `onFile` has done its work. */
  async receive(piece: FilePiece): Promise<void> {
    if (piece && !(piece instanceof Uint8Array)) return this.#open(piece.name, piece.type);
    const { writer, handled } = present(this.#file, 'a file to be open');
    try {
      await (piece ? writer.write(piece) : writer.close());
      if (piece) return;
      this.#controller = undefined;
      await handled;
    } catch (reason) {
      if (!(reason instanceof Error) || reason.name === 'AbortError') throw cancelled();
      throw new LochanError('cancelled', `The file was not taken to its end: ${reason.message}`);
    }
  }

  /** A file that is cut short must not look whole. */
  fail(error: unknown): void {
    this.#controller?.error(error);
  }

  #open(name: string, type: string): void {
    const { onFile } = this;
    if (!onFile) {
      const message = 'The statement writes a file, and nothing takes it. Pass the option onFile, or call export().';
      throw new LochanError('invalid_argument', message);
    }
    const { readable: stream, writable } = new TransformStream<Uint8Array, Uint8Array<ArrayBuffer>>(
      { start: (controller) => void (this.#controller = controller) },
      undefined,
      new ByteLengthQueuingStrategy({ highWaterMark: UNREAD_BYTES }),
    );
    const handled = (async () => onFile({ name, type, stream }))();
    handled.catch((error: unknown) => this.fail(error));
    this.#file = { writer: writable.getWriter(), handled };
  }
}
