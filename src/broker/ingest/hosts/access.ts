import { LochanError } from '../../../core/errors';
import { newId } from '../../../core/ids';
import { checkRules, FLAG, TEXTS_BY_NAME, type Rule } from '../../../sources/check-options';
import type { Host, HostOptions, Keys } from '../../../sources/host-options';
import { keyring } from '../../../sources/http/keyring';
import { httpUrl, splitCredentials } from '../../../sources/http/url';
import type { StatementContext } from '../../context';

const SECONDS: Rule = ['a number of seconds, 0 or more', (value) => typeof value === 'number' && value >= 0];
const KEY: Rule = [
  'text without spaces or line breaks',
  (value) => typeof value === 'string' && /^[!-~]+$/.test(value),
];

const isHeader = ([name, value]: [string, string]): boolean => /^[\w-]+$/.test(name) && /^[ -~]*$/.test(value);

export const hostRules: Record<keyof HostOptions, Rule> = {
  endpoint: [
    'a URL that starts with http:// or https://, without a password or a query',
    (value) => typeof value === 'string' && /^https?:\/\/[^@?#]+$/i.test(value) && URL.canParse(value),
  ],
  region: [`a region such as 'eu-west-1'`, (value) => typeof value === 'string' && /^[\w-]+$/.test(value)],
  accessKeyId: KEY,
  secretAccessKey: KEY,
  sessionToken: KEY,
  headers: [
    'an object of HTTP headers, in ASCII and without line breaks',
    (value) => TEXTS_BY_NAME[1](value) && Object.entries(value as object).every(isHeader),
  ],
  storeKeys: FLAG,
  immutable: FLAG,
  checkSeconds: SECONDS,
  refreshSeconds: SECONDS,
  expireSeconds: SECONDS,
};

/** Takes the options about the host out of the others. */
export function splitOptions<Options extends HostOptions>(
  options: Options,
): [HostOptions, Omit<Options, keyof HostOptions>] {
  const entries = Object.entries(options).filter(([, value]) => value !== undefined);
  const own: HostOptions = Object.fromEntries(entries.filter(([name]) => Object.hasOwn(hostRules, name)));
  checkRules(own, hostRules);
  if (!own.accessKeyId !== !own.secretAccessKey || (own.sessionToken && !own.accessKeyId))
    throw new LochanError(
      'invalid_argument',
      'Give both accessKeyId and secretAccessKey, or neither for a public bucket.',
    );
  return [own, Object.fromEntries(entries.filter(([name]) => !Object.hasOwn(hostRules, name))) as Options];
}

/** A password in a URL is a key like any other, so it is taken out of what is stored. */
export function withoutUserInfo(texts: readonly string[], options: HostOptions): [string[], HostOptions] {
  const parts = texts.map((text): ReturnType<typeof splitCredentials> =>
    /^https?:/i.test(text) ? splitCredentials(httpUrl(text)) : { url: text, headers: {} },
  );
  const Authorization = parts.map(({ headers }) => headers.Authorization).find(Boolean);
  if (!Authorization) return [[...texts], options];
  if (parts.every(({ headers }) => headers.Authorization === Authorization))
    return [parts.map(({ url }) => url), { ...options, headers: { Authorization, ...options.headers } }];
  if (options.storeKeys) return [[...texts], options];
  throw new LochanError(
    'invalid_argument',
    'These URLs have different passwords, which would have to be stored. Allow that with storeKeys.',
  );
}

/** What this tab was given and the workspace does not store: local files, and keys. */
export class Access {
  readonly localFiles = new Map<string, Blob>();
  readonly keyIds = new Set<string>();

  /** Puts the keys on the keyring. With `keyId` they take the place of those before, even where there are none. */
  hostFor(options: HostOptions, keyId?: string): Host {
    const { accessKeyId, secretAccessKey, sessionToken, headers = {}, storeKeys, ...settings } = options;
    const names = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]);
    const keys: Keys = { accessKeyId, secretAccessKey, sessionToken, headers: Object.fromEntries(names) };
    const hasKeys = accessKeyId !== undefined || names.length > 0;
    if (!hasKeys && !keyId) return settings;
    const host = { ...settings, keyId: keyId ?? newId(), keys: hasKeys ? keys : {} };
    this.unlock(host);
    return hasKeys && !storeKeys ? { ...host, keys: undefined } : host;
  }

  unlock({ keyId, keys, region }: Host = {}): void {
    if (!keyId || !keys) return;
    keyring.set(keyId, { ...keys, region });
    this.keyIds.add(keyId);
  }

  /** Leaves may have been replaced since the last query, so each query hands them what it needs. */
  async share(urls: ReadonlySet<string>, { leaves }: StatementContext): Promise<void> {
    const having = <T>(keys: Iterable<string>, values: ReadonlyMap<string, T>): [string, T][] =>
      [...keys].flatMap((key): [string, T][] => (values.has(key) ? [[key, values.get(key) as T]] : []));
    const files = having(urls, this.localFiles);
    const grants = having(new Set([...urls].map((url) => url.split('#')[1])), keyring);
    if (files.length + grants.length > 0)
      await Promise.all(leaves.map((leaf) => leaf.perform('takeAccess', { files, grants })));
  }

  close(): void {
    for (const id of this.keyIds) keyring.delete(id);
  }
}
