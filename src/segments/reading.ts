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
  assert(sameType(entry.type, type), 'a field to keep its type');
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
      [leaf.repetitions, leaf.definitions, leaf.stripe?.values].filter((block) => !!block),
    ),
    finish(bytesOf) {
      const unpacked = new Map<number, Uint8Array>();
      const leaves = new Map<Node, LeafStripe>();
      for (const { leaf, entryCount, repetitions, definitions, stripe } of wanted) {
        const unpack = (block: Block, greatest: number): Uint8Array => {
          const levels = unpacked.get(block.at) ?? unpackLevels(bytesOf(block), entryCount, greatest);
          unpacked.set(block.at, levels);
          return levels;
        };
        leaves.set(leaf, {
          entryCount,
          repetitions: repetitions && unpack(repetitions, leaf.repetition),
          definitions: definitions && unpack(definitions, leaf.definition),
          values: stripe && parseStripe(stripe, bytesOf(stripe.values)),
        });
      }
      return loadNested(pruned, rowCount, { shape, leaves });
    },
  };
}
