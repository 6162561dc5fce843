/** Which blocks of a stored segment a request needs, and what to make of them. */
import { assert } from '../core/errors';
import { sameType, type SqlType } from '../core/types';
import { parseStripe, type Block, type NestedEntry, type StripeEntry } from './format';
import { loadNested, type LeafStripe } from './nested/column';
import { unpackLevels } from './nested/runs';
import { leavesOf, needsOf, shapeOf, type Node } from '../core/levels/shape';
import type { Stripe } from './stripe';

export interface Reading {
  readonly blocks: readonly Block[];
  finish(bytesOf: (block: Block) => Uint8Array): Stripe;
}

export function flatReading(entry: StripeEntry, type: SqlType): Reading {
  assert(
    sameType(entry.type, type) || (entry.type.kind === 'blob' && type.kind === 'blob'),
    'a field to keep its type',
  );
  return { blocks: [entry.values], finish: (bytesOf) => parseStripe(entry, bytesOf(entry.values)) };
}

export function nestedReading(entry: NestedEntry, pruned: SqlType, rowCount: number): Reading {
  const shape = shapeOf(entry.type);
  const needs = new Map(needsOf(shape, pruned).map(({ leaf, values }) => [leaf, values]));
  const wanted = leavesOf(shape).flatMap((leaf, i) => {
    const { stripe, ...levels } = entry.leaves[i];
    return needs.has(leaf) ? [{ leaf, ...levels, stripe: needs.get(leaf) ? stripe : undefined }] : [];
  });
  return {
    blocks: wanted.flatMap((leaf) =>
      [leaf.repetitions, ...leaf.definitions, leaf.stripe?.values].filter((block) => !!block),
    ),
    finish(bytesOf) {
      // By the place of a sum's last block, which decides those before it.
      const sums = new Map<number, Uint8Array>();
      const leaves = new Map<Node, LeafStripe>();
      for (const { leaf, entryCount, repetitions, definitions, stripe } of wanted) {
        const add = (before: Uint8Array | undefined, block: Block & { readonly greatest: number }): Uint8Array => {
          let sum = sums.get(block.at);
          if (sum) return sum;
          sums.set(block.at, (sum = unpackLevels(bytesOf(block), entryCount, block.greatest)));
          if (before) for (let i = 0; i < entryCount; i++) sum[i] += before[i];
          return sum;
        };
        leaves.set(leaf, {
          entryCount,
          repetitions: repetitions && add(undefined, { ...repetitions, greatest: leaf.repetition }),
          definitions: definitions.reduce(add, undefined),
          values: stripe && parseStripe(stripe, bytesOf(stripe.values)),
        });
      }
      return loadNested(pruned, rowCount, { shape, leaves });
    },
  };
}
