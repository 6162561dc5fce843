/*
 * Records as JSON. What JSON lacks is text that starts with a tilde and a letter: `~i` a big integer, `~n` a number that
 * is not finite or is -0, and `~b` bytes in base64. A Map is a list of `~m` and its entries. Other text that starts with
 * a tilde gets a second one.
 */
const MAP = Symbol('map');

function encoded(_key: string, value: unknown): unknown {
  if (value === MAP) return '~m';
  if (typeof value === 'string') return value.startsWith('~') ? `~${value}` : value;
  if (typeof value === 'bigint') return `~i${value}`;
  if (Object.is(value, -0)) return '~n-0';
  if (typeof value === 'number' && !Number.isFinite(value)) return `~n${value}`;
  if (value instanceof Uint8Array) return `~b${btoa(Array.from(value, (byte) => String.fromCharCode(byte)).join(''))}`;
  return value instanceof Map ? [MAP, ...value] : value;
}

function decoded(_key: string, value: unknown): unknown {
  if (Array.isArray(value) && value[0] === MAP) return new Map(value.slice(1));
  if (typeof value !== 'string' || !value.startsWith('~')) return value;
  const [letter, text] = [value[1], value.slice(2)];
  if (letter === 'm') return MAP;
  if (letter === 'i') return BigInt(text);
  if (letter === 'n') return Number(text);
  return letter === 'b' ? Uint8Array.from(atob(text), (char) => char.charCodeAt(0)) : value.slice(1);
}

export const toJson = (value: unknown): string => JSON.stringify(value, encoded);

export const fromJson = (json: string): unknown => JSON.parse(json, decoded);
