import { childrenOf, isNested } from '../../core/nested';
import { LochanError } from '../../core/errors';
import type { SqlType } from '../../core/types';
import { vectorOf, type Vector } from '../../core/vector';
import { childrenAsked, leavesOf, needsOf, shapeOf, type Node } from '../../core/levels/shape';
import type { ParquetLeaf } from './columns';
import type { Chunk } from './footer';
import type { ParquetColumn } from './schema';

/** Some rows of a row group. */
export interface RowSpan {
  readonly groupRows: number;
  readonly offset: number;
  readonly count: number;
}

/** A leaf, and the nodes from its column down to it. */
export interface Branch {
  readonly leaf: ParquetLeaf;
  readonly lineage: readonly Node[];
}

/** Decodes rows of a chunk from its pages, and gives a vector for each node of the branch. Messages start with `subject`. */
export type ChunkDecoder = (
  pages: Uint8Array,
  chunk: Chunk,
  branch: Branch,
  span: RowSpan,
  subject: string,
) => Vector[];

function sameLengths(a: Vector, b: Vector): boolean {
  if (a.layout !== 'list' || b.layout !== 'list') return a.length === b.length;
  return a.length === b.length && a.offsets.every((offset, row) => offset === b.offsets[row]);
}

/** Reads a column of one row group, a leaf at a time. Given a pruned type, it needs only that type's leaves. */
export class ColumnReader {
  /** The chunks to pass to `decode`, each by its index here. */
  readonly chunks: readonly Chunk[];
  readonly #shape: Node;
  readonly #needed: readonly { readonly node: Node; readonly leaf: ParquetColumn['leaves'][number] }[];
  /** For each node, a vector of it that has only one of its leaves. */
  readonly #decoded = new Map<Node, Vector>();

  constructor(
    private readonly column: ParquetColumn,
    chunks: readonly Chunk[],
    private readonly span: RowSpan,
    private readonly file: string,
    private readonly type: SqlType = column.type,
  ) {
    this.#shape = shapeOf(column.type);
    const needs = new Set(needsOf(this.#shape, type).map(({ leaf }) => leaf));
    this.#needed = leavesOf(this.#shape).flatMap((node, i) =>
      needs.has(node) ? [{ node, leaf: column.leaves[i] }] : [],
    );
    this.chunks = this.#needed.map(({ leaf }) => chunks[leaf.chunk]);
  }

  decode(index: number, pages: Uint8Array, decoder: ChunkDecoder): void {
    const { node, leaf } = this.#needed[index];
    const subject = `The column "${leaf.name}" of ${this.file}`;
    let vectors: Vector[];
    try {
      vectors = decoder(pages, this.chunks[index], { leaf, lineage: node.lineage }, this.span, subject);
    } catch (error) {
      if (error instanceof LochanError && error.code !== 'internal') throw error;
      const cause =
        error instanceof WebAssembly.RuntimeError ? 'it is damaged, or too large for memory' : (error as Error).message;
      throw new LochanError('bad_file', `${subject} cannot be decoded (${cause}). Get or write the file again.`);
    }
    node.lineage.forEach((ancestor, depth) => {
      const known = this.#decoded.get(ancestor);
      if (!known) this.#decoded.set(ancestor, vectors[depth]);
      else if (!sameLengths(known, vectors[depth])) {
        throw new LochanError(
          'bad_file',
          `The fields of the column "${this.column.name}" of ${this.file} do not line up. Get or write the file again.`,
        );
      }
    });
  }

  /** Call it once every chunk is decoded. */
  finish(): Vector {
    return this.#merge(this.#shape, this.type, this.span.count);
  }

  #merge(node: Node | undefined, type: SqlType, length: number): Vector {
    const vector = node && type.kind !== 'null' ? this.#decoded.get(node) : undefined;
    if (!vector) return vectorOf(type, new Array<null>(length).fill(null));
    if (!isNested(type)) return vector;
    const [fields, nodes] = [childrenOf(type), childrenAsked(node, type)];
    if (vector.layout === 'list')
      return { ...vector, type, child: this.#merge(nodes[0], fields[0].type, vector.child.length) };
    const children = fields.map((field, i) => this.#merge(nodes[i], field.type, length));
    return { type, length, nulls: vector.nulls, layout: 'struct', children };
  }
}
