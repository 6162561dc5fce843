import type { Emitter } from '../../codegen/emitter';
import { LochanError } from '../../core/errors';
import type { I32, I64 } from '../../wasm/expressions';

/** No function makes longer text out of shorter. Browsers allow strings of about twice this. */
export const LONGEST_TEXT = 2 ** 28;

export const tooLong = (name: string): LochanError =>
  new LochanError('limit_exceeded', `${name} would give a value of more than 256 MiB.`);

export function checkLength(name: string, length: number): void {
  if (length > LONGEST_TEXT) throw tooLong(name);
}

/** The same in compiled code. Gives the length. */
export function checkedSize(emitter: Emitter, name: string, byteCount: I64): I32 {
  const size = emitter.f.let(byteCount);
  emitter.failIf(size.gtU(LONGEST_TEXT), [], () => tooLong(name));
  return emitter.f.let(size.toI32());
}
