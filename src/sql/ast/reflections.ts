import type { Span } from '../../core/errors';
import type { Grain, MeasureKind } from '../../core/reflection-fields';
import type { DatasetName, Name } from './nodes';

export interface ReflectionDimension {
  readonly column: Name;
  readonly grain?: Grain;
}

export interface ReflectionLayout {
  readonly distributeBy: readonly Name[];
  readonly partitionBy: readonly ReflectionDimension[];
  /** STRIPED, and not CONSOLIDATED, PARTITION BY. */
  readonly striped?: boolean;
  readonly localSortBy: readonly Name[];
}

export type ReflectionDefinition =
  | (ReflectionLayout & { readonly kind: 'raw'; readonly display: readonly Name[] })
  | (ReflectionLayout & {
      readonly kind: 'aggregate';
      readonly dimensions: readonly ReflectionDimension[];
      /** `kinds` is empty where the statement names none. */
      readonly measures: readonly { readonly column: Name; readonly kinds: readonly MeasureKind[] }[];
    })
  | { readonly kind: 'external'; readonly target: DatasetName | { readonly url: string; readonly span: Span } };

/** One part of a refresh policy. Periods are in milliseconds. */
export type PolicyChange =
  | { readonly part: 'refresh'; readonly value: number | 'on change' | 'never' | 'default' }
  | { readonly part: 'expiry'; readonly value: number | 'never' | 'default' }
  | { readonly part: 'method'; readonly value: Name | 'auto' | 'full' | 'default' };
