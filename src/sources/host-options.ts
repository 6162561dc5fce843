/** What a host wants to see before it answers. All of it is secret. */
export interface Keys {
  readonly accessKeyId?: string;
  readonly secretAccessKey?: string;
  readonly sessionToken?: string;
  /** Sent with every request, such as `{ Authorization: 'Bearer hf_…' }`. */
  readonly headers?: Readonly<Record<string, string>>;
}

interface HostSettings {
  /** The host that `s3://` or `hf://` stands for, where that is not AWS or huggingface.co. */
  readonly endpoint?: string;
  /** The bucket's region. The default is us-east-1. */
  readonly region?: string;
  /** Promises that no file changes, comes or goes, so the host is asked only for bytes. */
  readonly immutable?: boolean;
  /** How long files are taken to be unchanged after the host was asked. The default is 10. */
  readonly checkSeconds?: number;
  /** How long the names in a source are kept before they are listed again. The default is 3,600. */
  readonly refreshSeconds?: number;
  /** How long cached data may answer after a host that is down last confirmed it. By default there is no end. */
  readonly expireSeconds?: number;
}

export interface HostOptions extends Keys, HostSettings {
  /** Saves the keys and headers in the workspace. Otherwise they last until it is closed. */
  readonly storeKeys?: boolean;
}

/** For a source that is a Trino server. */
export interface TrinoOptions extends Pick<HostOptions, 'headers' | 'storeKeys' | 'checkSeconds' | 'refreshSeconds'> {
  readonly kind: 'trino';
  /** The default is the one that the credentials prove, and without any it is `lochan`. */
  readonly user?: string;
  /** A secret, like the headers. Trino takes one only over https. */
  readonly password?: string;
}

/** How a host is reached and how far it is trusted, as the catalog keeps it. */
export interface Host extends HostSettings, Partial<Pick<TrinoOptions, 'kind' | 'user'>> {
  /** Names the keys on the keyring, where the host needs any. */
  readonly keyId?: string;
  /** Only where the user chose to store them. */
  readonly keys?: Keys;
}
