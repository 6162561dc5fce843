/** A value that a program keeps in the workspace, such as a saved query. */
export interface Document {
  readonly kind: string;
  readonly name: string;
  readonly json: string;
  /** The dataset that it belongs to, and is dropped with. */
  readonly datasetId?: string;
  /** The commit that wrote it. */
  readonly revision: number;
  readonly updatedAt: number;
}

/** Names match without regard to case, and each dataset has names of its own. */
export const documentKey = ({ kind, name, datasetId }: Pick<Document, 'kind' | 'name' | 'datasetId'>): string =>
  JSON.stringify([kind, datasetId ?? null, name.toLowerCase()]);
