/** Cuts a physical plan where rows pass between leaves. */
import { inputsOf, type Operator, type PhysicalPlan } from '../../plan/physical/operators';
import type { Fragment } from './types';

type Exchange = NonNullable<Fragment['sends']>['exchange'];

/** A fragment while it is being put together, from its sources up. */
interface Piece {
  readonly lines: readonly string[];
  readonly leafCount: number;
  /** The fragments that it takes rows from. */
  readonly senders: readonly Sender[];
}

interface Sender {
  readonly place: number;
  readonly exchange: Exchange;
}

const above = (line: string | undefined, pieces: readonly Piece[]): Piece => ({
  lines: [...(line ? [line] : []), ...pieces.flatMap(({ lines }) => lines.map((own) => (line ? `  ${own}` : own)))],
  leafCount: Math.max(1, ...pieces.map(({ leafCount }) => leafCount)),
  senders: pieces.flatMap(({ senders }) => senders),
});

/** `descriptions` has a line for each node of the logical plan. */
export function fragmentsOf({ root, leafCount }: PhysicalPlan, descriptions: readonly string[]): Fragment[] {
  const fragments: Fragment[] = [];

  function close({ lines, leafCount, senders }: Piece): number {
    const to = fragments.push({ plan: lines.join('\n'), leafCount }) - 1;
    for (const { place, exchange } of senders) fragments[place] = { ...fragments[place], sends: { exchange, to } };
    return to;
  }

  function sent(piece: Piece, exchange: Exchange | undefined): Piece {
    if (!exchange || leafCount === 1) return piece;
    const place = close(piece);
    return {
      lines: [`Receive from fragment ${place + 1}`],
      leafCount: exchange === 'hash' ? leafCount : 1,
      senders: [{ place, exchange }],
    };
  }

  function pieceOf(operator: Operator): Piece {
    const [own, counted] = [operator.node, operator.counts].map((node) => descriptions[node ?? -1]);
    const line: string | undefined = own;
    switch (operator.kind) {
      case 'scan': {
        const scan = { lines: [own], leafCount: new Set(operator.segments.map(({ leaf }) => leaf)).size, senders: [] };
        return above(counted, [scan]);
      }
      case 'range':
        return { lines: [own], leafCount: operator.spread ? leafCount : 1, senders: [] };
      case 'exchange':
        return above(line, [sent(pieceOf(operator.input), operator.route.kind)]);
      case 'join':
        return above(line ?? 'Join', [pieceOf(operator.probe), sent(pieceOf(operator.build), operator.route?.kind)]);
      case 'window':
        return above(line ?? 'Window', [sent(pieceOf(operator.input), operator.route?.kind)]);
      case 'aggregate': {
        const groups = above(line ?? 'Aggregate', [pieceOf(operator.input)]);
        return operator.merge ? above('Merge partial groups', [sent(groups, operator.merge)]) : groups;
      }
      case 'sort': {
        const first = operator.limit < Infinity ? `, keeping ${operator.limit}` : '';
        const rows = above((line ?? 'Sort') + first, [pieceOf(operator.input)]);
        return operator.gathers ? above('Merge sorted rows', [sent(rows, 'gather')]) : rows;
      }
      case 'limit':
        return above(line ?? `Limit ${operator.count}`, [pieceOf(operator.input)]);
      default:
        return above(line, inputsOf(operator).map(pieceOf));
    }
  }

  close(pieceOf(root));
  return fragments;
}
