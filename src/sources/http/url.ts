import { LochanError } from '../../core/errors';

/** A URL as messages and system tables may show it: its user info and query string can be secrets. */
export function describeUrl(url: string): string {
  const { protocol, host, pathname } = new URL(url);
  return `${protocol}${host && '//'}${host}${pathname}`;
}

/** Checks a URL that a user gave, and returns its normal form. */
export function httpUrl(text: string): string {
  let url: URL | undefined;
  try {
    url = new URL(text);
  } catch {
    // The text is not shown, since nothing tells where a secret in it would be.
  }
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new LochanError(
      'invalid_argument',
      'This is not a URL that starts with http:// or https://. Give the whole URL, or add the file from disk.',
    );
  }
  url.hash = '';
  return url.href;
}

const unescapeBytes = (text: string): string =>
  text.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));

/** `fetch` refuses a URL with user info, so that becomes a header. */
export function splitCredentials(text: string): { url: string; headers: Record<string, string> } {
  const url = new URL(text);
  if (!url.username && !url.password) return { url: text, headers: {} };
  const headers = { Authorization: `Basic ${btoa(unescapeBytes(`${url.username}:${url.password}`))}` };
  url.username = url.password = '';
  return { url: url.href, headers };
}
