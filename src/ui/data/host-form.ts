import { LochanError, type AddOptions } from '../../client';

export const emptyHostForm = () => ({
  endpoint: '',
  region: '',
  accessKeyId: '',
  secretAccessKey: '',
  sessionToken: '',
  /** One on each line. */
  headers: '',
  storeKeys: false,
  immutable: false,
});

export type HostForm = ReturnType<typeof emptyHostForm>;

export const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);

function headerIn(line: string, index: number): [string, string] {
  const [, name, value] = /^([\w-]+)\s*:\s*(.*)$/.exec(line) ?? [];
  // The line may be a secret, so the message does not repeat it.
  if (!name) throw new LochanError('invalid_argument', `Header ${index + 1} must have the form "Name: value".`);
  return [name, value];
}

/** What is filled in. Without `bucket`, the fields that only buckets have are hidden, and are left out. */
export function hostOptionsOf({ headers, storeKeys, immutable, ...fields }: HostForm, bucket: boolean): AddOptions {
  const given = Object.entries(bucket ? fields : {}).flatMap(([name, text]) =>
    text.trim() ? [[name, text.trim()] as const] : [],
  );
  const lines = linesOf(headers);
  return {
    ...Object.fromEntries(given),
    ...(lines.length > 0 && { headers: Object.fromEntries(lines.map(headerIn)) }),
    ...(storeKeys && { storeKeys }),
    ...(immutable && { immutable }),
  };
}
