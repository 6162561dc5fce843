import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { encodeText } from '../core/utf8';

/** A short name for something that may be long or secret. */
export const fingerprintOf = (value: unknown): string =>
  bytesToHex(sha256(encodeText(JSON.stringify(value))).subarray(0, 16));
