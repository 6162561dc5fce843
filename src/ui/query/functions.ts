import type { Lochan } from '../../client';

/** A row of `sys.functions`. */
export interface SqlFunction {
  readonly name: string;
  readonly kind: string;
  readonly usage: string;
  /** With code in backticks. */
  readonly help: string;
  readonly alias_of: string | null;
}

const known = new WeakMap<Promise<Lochan>, Promise<readonly SqlFunction[]>>();

/** Read once, on first use. An engine that did not start is reported elsewhere, and has none. */
export function functionsOf(db: Promise<Lochan>): Promise<readonly SqlFunction[]> {
  const functions = known.get(db) ?? db.then((db) => db.rows<SqlFunction>('FROM sys.functions')).catch(() => []);
  known.set(db, functions);
  return functions;
}

function element(tag: string, ...children: readonly (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

export function helpFor({ usage, help }: SqlFunction): HTMLElement {
  const sentence = help.split('`').map((part, index) => (index % 2 ? element('code', part) : part));
  const box = element('div', element('strong', usage), element('p', ...sentence));
  box.className = 'cm-help';
  return box;
}
