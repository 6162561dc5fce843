import type { Span } from '../../core/errors';

export interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
}

export interface Name {
  readonly text: string;
  readonly span: Span;
}

/** `space.folder.name`, without quotes. */
export interface DatasetName {
  readonly path: readonly string[];
  readonly span: Span;
}

/** Names of several words are joined by single spaces: `timestamp with time zone`. */
export interface TypeName {
  readonly name: string;
  readonly modifiers: readonly number[];
  /** The element of a `list`, the fields of a `struct`, or the key and the value of a `map`. Only fields have names. */
  readonly parts?: readonly { readonly name: string; readonly type: TypeName }[];
  readonly span: Span;
}
