/*
 * A workspace file is a signature and then frames. docs/backup.md is the specification.
 *
 *   the signature:  "LOCHAN WORKSPACE"
 *   a frame:        its checksum, its number, the length of its content, the format's version (32 bits each);
 *                   the content, padded to a multiple of 16
 */
import { LochanError } from '../../core/errors';
import { decodeText, encodeText } from '../../core/utf8';
import { checksum } from '../../segments/checksum';
import { align } from '../../segments/parts';
import { readBlob } from '../../sources/bytes';
import { fromJson, toJson } from './json';

const SIGNATURE = encodeText('LOCHAN WORKSPACE');
const VERSION = 1;
const HEADER_BYTES = 16;
/** Small frames are sent and read together, up to this size. */
const PIECE_BYTES = 1 << 20;

/** The content of the first frame. The records follow it, and then the chunks of each stored segment among them. */
export interface Summary {
  readonly recordCount: number;
  readonly hasRows: boolean;
}

export class FrameWriter {
  #count = 0;
  #piece = new Uint8Array(PIECE_BYTES);
  #used = SIGNATURE.length;

  constructor(private readonly send: (piece: Uint8Array) => Promise<void>) {
    this.#piece.set(SIGNATURE);
  }

  async bytes(content: Uint8Array): Promise<void> {
    const size = HEADER_BYTES + align(content.length);
    if (this.#used + size > this.#piece.length) await this.flush(Math.max(size, PIECE_BYTES));
    const header = new Uint32Array(this.#piece.buffer, this.#used, 4);
    header.set([0, this.#count++, content.length, VERSION]);
    this.#piece.set(content, this.#used + HEADER_BYTES);
    header[0] = checksum(this.#piece.subarray(this.#used, (this.#used += size)));
  }

  value(value: unknown): Promise<void> {
    return this.bytes(encodeText(toJson(value)));
  }

  async flush(room = 0): Promise<void> {
    await this.send(this.#piece.subarray(0, this.#used));
    [this.#piece, this.#used] = [new Uint8Array(room), 0];
  }
}

export class FrameReader {
  #count = 0;
  #at = 0;
  /** What has been read from `#at` on. */
  #ahead: Uint8Array = new Uint8Array();

  constructor(
    private readonly file: Blob,
    private readonly name: string,
  ) {}

  get fraction(): number {
    return this.#at / this.file.size;
  }

  refusal(cause: string, remedy = 'Export the workspace again.'): LochanError {
    return new LochanError('bad_file', `${this.name} ${cause}, so nothing was imported. ${remedy}`);
  }

  tooNew(): LochanError {
    return this.refusal('is from a newer version of Lochan', 'Reload the page, or update Lochan.');
  }

  async begin(): Promise<void> {
    const start = this.file.size >= SIGNATURE.length ? await this.#take(SIGNATURE.length) : [];
    if (!SIGNATURE.every((byte, i) => byte === start[i]))
      throw this.refusal('is not an exported workspace', 'Choose a .lochan file, or add this one as data.');
  }

  async bytes(): Promise<ArrayBuffer> {
    const [expected, number, length, version] = new Uint32Array((await this.#peek(HEADER_BYTES)).slice().buffer);
    if (number !== this.#count++) throw this.refusal('is damaged');
    const frame = (await this.#take(HEADER_BYTES + align(length))).fill(0, 0, 4);
    if (checksum(frame) !== expected) throw this.refusal('is damaged');
    if (version > VERSION) throw this.tooNew();
    return frame.slice(HEADER_BYTES, HEADER_BYTES + length).buffer;
  }

  async value(): Promise<unknown> {
    const bytes = new Uint8Array(await this.bytes());
    return this.understood(() => fromJson(decodeText(bytes)));
  }

  /** For work on what passed its checksum, and may still not be what Lochan writes. */
  understood<T>(work: () => T): T {
    try {
      return work();
    } catch {
      throw this.refusal('is damaged');
    }
  }

  end(): void {
    if (this.#at < this.file.size) throw this.refusal('is damaged');
  }

  async #peek(length: number): Promise<Uint8Array> {
    const left = this.file.size - this.#at;
    if (length > left) throw this.refusal('is cut short', 'Copy it again, or export the workspace again.');
    if (length > this.#ahead.length) {
      const end = this.#at + Math.min(left, Math.max(length + HEADER_BYTES, PIECE_BYTES));
      this.#ahead = await readBlob(this.file, this.#at, end);
    }
    return this.#ahead.subarray(0, length);
  }

  async #take(length: number): Promise<Uint8Array> {
    const bytes = await this.#peek(length);
    this.#at += length;
    this.#ahead = this.#ahead.subarray(length);
    return bytes;
  }
}
