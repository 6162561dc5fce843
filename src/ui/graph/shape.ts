export interface GraphNode {
  readonly id: string;
  /** Makes the node a link. Without it, it is a button. */
  readonly href?: string;
}

export interface Edge {
  readonly from: string;
  readonly to: string;
  readonly label?: string;
  readonly dashed?: boolean;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** The way that the arrows point. */
export type Direction = 'up' | 'right';
