/** The part of the hash library that SQL uses. It is downloaded when a query first needs it. */
export { md5, sha1 } from '@noble/hashes/legacy.js';
export { sha256 } from '@noble/hashes/sha2.js';
