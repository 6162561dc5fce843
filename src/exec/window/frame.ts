import { fieldReader } from '../../codegen/fields';
import type { RowField } from '../../codegen/layout';
import { Program } from '../../codegen/program';
import { loadField } from '../../codegen/slots';
import { LochanError, present } from '../../core/errors';
import type { Work } from '../../core/work';
import type { ColumnId } from '../../plan/expression';
import type { Bound, FramedCall } from '../../plan/physical/operators';
import type { Query } from '../query';
import { emitOrder, type SortField } from '../sort/order';
import type { Position } from './partition';

/** Everything about the rows that a window call is computed over. */
export interface Window {
  readonly query: Query;
  readonly position: Position;
  readonly orderBy: readonly SortField[];
  readonly fieldOf: (id: ColumnId) => RowField;
}

/** Writes a call's value for the current row, or gives the work that does, where that may be long. */
export type Filler = () => Work | void;

/** The first row whose key is not before the bound's value, or for an end, is after it. It seldom moves far. */
function rangeEdge({ query, position, orderBy: [key] }: Window, bound: RowField, isEnd: boolean): () => number {
  const order = new Program(query).define('order', (emitter, row, current) =>
    emitOrder(
      emitter,
      [key],
      () => loadField(emitter.f, row, key.field),
      () => loadField(emitter.f, current, bound),
    ),
  );
  let edge = 0;
  const isBeyond = (row: number): boolean =>
    (order(position.addressOf(row), position.addressOf(position.row)) | 0) >= Number(isEnd);
  return () => {
    if (position.row === 0) edge = 0;
    while (edge > 0 && isBeyond(edge - 1)) edge--;
    while (edge < position.size && !isBeyond(edge)) edge++;
    return edge;
  };
}

/** Gives the frame's first row, or the row just after its last. */
function edgeOf(
  window: Window,
  unit: FramedCall['frame']['unit'],
  { kind, offset }: Bound,
  isEnd: boolean,
): () => number {
  const { position } = window;
  if (kind === 'unbounded') return isEnd ? () => position.size : () => 0;
  if (kind === 'current' && unit === 'rows') return () => position.row + Number(isEnd);
  if (kind === 'current') return isEnd ? () => position.peersEnd : () => position.peersStart;

  const field = window.fieldOf(present(offset, 'an offset'));
  if (unit === 'range') return rangeEdge(window, field, isEnd);
  const read = fieldReader(window.query.runtime.memory, field);
  const { range, nullable } = field.facts;
  const constant = range && !nullable && range[0] === range[1] ? Number(range[0]) : undefined;
  const shifted = (from: number, most: number): number => {
    const distance = constant ?? read(position.addressOf(position.row));
    if (distance === null) throw new LochanError('invalid_argument', 'The offset of a window frame must not be NULL.');
    return Math.max(
      0,
      Math.min(most, from + Number(isEnd) + (kind === 'preceding' ? -Number(distance) : Number(distance))),
    );
  };
  return unit === 'rows'
    ? () => shifted(position.row, position.size)
    : () => position.groupStarts[shifted(position.peerGroup, position.groupStarts.length - 1)];
}

/** Gives the current row's frame as starts and ends in turn: one stretch, or up to three with EXCLUDE. It reuses its array. */
export function frameOf(window: Window, { unit, start, end, exclude }: FramedCall['frame']): () => readonly number[] {
  const { position } = window;
  const [startOf, endOf] = [edgeOf(window, unit, start, false), edgeOf(window, unit, end, true)];
  const edges = [0, 0];
  return () => {
    const from = (edges[0] = startOf());
    const to = (edges[1] = Math.max(from, endOf()));
    if (exclude === 'none') return edges;
    const { row, peersStart, peersEnd } = position;
    const gap = { current: [row, row + 1], group: [peersStart, peersEnd], ties: [peersStart, row, row + 1, peersEnd] }[
      exclude
    ];
    return [from, ...gap.map((edge) => Math.max(from, Math.min(to, edge))), to];
  };
}
