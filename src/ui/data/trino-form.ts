import type { TrinoOptions } from '../../client';
import { quoteName } from '../../sql/names';
import type { Source } from '../catalog/items';
import { announced } from '../start/installation';
import type { Workbench } from '../workbench.svelte';
import { Import } from './imports.svelte';

export const trinoFormFor = (known?: Partial<Source>) => ({
  url: known?.url ?? announced('trino') ?? '',
  user: known?.user_name ?? '',
  password: '',
  token: '',
  storeKeys: false,
  /** Each is the SQL that follows SET, or empty until the user has chosen. */
  refresh: '',
  expiry: '',
});

export type TrinoForm = ReturnType<typeof trinoFormFor>;

/** Without a name, it gets a free one. `replace` connects a known source again. */
export async function addTrino(
  { db, imports }: Workbench,
  name: string,
  { url, user, password, token, storeKeys, refresh, expiry }: TrinoForm,
  controls: { readonly replace: boolean; readonly signal?: AbortSignal },
): Promise<void> {
  const options: TrinoOptions = {
    kind: 'trino',
    user: user.trim() || undefined,
    password: password || undefined,
    headers: token.trim() ? { Authorization: `Bearer ${token.trim()}` } : undefined,
    storeKeys,
  };
  const entry = new Import(url.trim(), { name: name || undefined, asSource: true });
  entry.name = name || 'trino';
  await imports.attend(entry, { ...options, ...controls });
  for (const policy of [refresh, expiry].filter(Boolean))
    await (await db).sql(`ALTER SOURCE ${quoteName(entry.name)} SET ${policy}`);
}
