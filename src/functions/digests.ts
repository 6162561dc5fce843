/** The digests that SQL uses. They are downloaded when a query first needs one. */
export { sha1 } from '@noble/hashes/legacy.js';
export { sha256 } from '@noble/hashes/sha2.js';
export { emitMd5 } from './md5';
