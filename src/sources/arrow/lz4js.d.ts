declare module 'lz4js' {
  /** Takes a frame. */
  export function decompress(compressed: Uint8Array): Uint8Array;
}
