/** 96 random bits as hexadecimal text. `crypto.randomUUID` is missing from pages that are not served securely. */
export const newId = (): string =>
  Array.from(crypto.getRandomValues(new Uint32Array(3)), (word) => word.toString(16).padStart(8, '0')).join('');
