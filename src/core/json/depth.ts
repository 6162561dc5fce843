/** How deep JSON may be. Printing, converting or sending a value takes a call for each of its levels. */
export const JSON_LEVELS = 500;

export function isTooDeep(text: string): boolean {
  if (text.length <= 2 * JSON_LEVELS) return false;
  for (let at = 0, depth = 0, isQuoted = false; at < text.length; at++) {
    const mark = text[at];
    if (mark === '\\') at++;
    else if (mark === '"') isQuoted = !isQuoted;
    else if (isQuoted) continue;
    else if (mark === ']' || mark === '}') depth--;
    else if ((mark === '[' || mark === '{') && ++depth > JSON_LEVELS) return true;
  }
  return false;
}
