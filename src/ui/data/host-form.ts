import type { HostOptions } from '../../client';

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

const HEADER = /^([\w-]+)\s*:\s*(.*)$/;

/** A line may be a secret, so the message does not repeat it. */
export function faultIn({ headers }: HostForm): string | undefined {
  const index = linesOf(headers).findIndex((line) => !HEADER.test(line));
  return index < 0 ? undefined : `Header ${index + 1} must have the form "Name: value".`;
}

/** What is filled in. Without `bucket`, the fields that only buckets have are hidden, and are left out. */
export function hostOptionsOf({ headers, storeKeys, immutable, ...fields }: HostForm, bucket: boolean): HostOptions {
  const given = Object.entries(bucket ? fields : {}).flatMap(([name, text]) =>
    text.trim() ? [[name, text.trim()] as const] : [],
  );
  const lines = linesOf(headers);
  return {
    ...Object.fromEntries(given),
    ...(lines.length > 0 && { headers: Object.fromEntries(lines.map((line) => HEADER.exec(line)?.slice(1) ?? [])) }),
    ...(storeKeys && { storeKeys }),
    ...(immutable && { immutable }),
  };
}
