/*
 * Keys never travel in a URL, a plan or a record. A URL that needs some has their id for its fragment, which is never
 * sent, and each worker looks them up here as it makes a request.
 */
import { LochanError } from '../../core/errors';
import type { Keys } from '../host-options';
import { describeUrl, splitCredentials } from './url';

export interface Grant extends Keys {
  readonly region?: string;
}

export const keyring = new Map<string, Grant>();

export const withKeyId = (url: string, keyId: string | undefined): string => (keyId ? `${url}#${keyId}` : url);

interface Authorized {
  readonly url: string;
  readonly headers: Record<string, string>;
  readonly redirect: RequestRedirect;
}

/** What to give `fetch` for a GET of a URL. */
export async function authorize(address: string): Promise<Authorized> {
  const [bare, keyId] = address.split('#');
  const { url, headers } = splitCredentials(bare);
  if (!keyId) return { url, headers, redirect: 'follow' };
  const grant = keyring.get(keyId);
  if (!grant) {
    throw new LochanError(
      'network',
      `The keys for ${describeUrl(url)} were not stored. Add it again with its keys and the option replace, and with storeKeys to keep them.`,
    );
  }
  const { accessKeyId, secretAccessKey, sessionToken, region = 'us-east-1' } = grant;
  Object.assign(headers, grant.headers);
  if (accessKeyId && secretAccessKey) {
    const { AwsV4Signer } = await import('aws4fetch');
    const signer = new AwsV4Signer({ url, headers, accessKeyId, secretAccessKey, sessionToken, region, service: 's3' });
    (await signer.sign()).headers.forEach((value, name) => (headers[name.toLowerCase()] = value));
  }
  // A redirect to another origin loses Authorization, but would take any other secret header along.
  const wouldLeak = sessionToken || Object.keys(grant.headers ?? {}).some((name) => name !== 'authorization');
  return { url, headers, redirect: wouldLeak ? 'manual' : 'follow' };
}
