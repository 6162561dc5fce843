import type { DatasourceAction, DatasourceStatement, EventsClause, Layout, RetentionClause } from '../ast/datasources';
import { nameList, phrase, printType, quoteName, quotePath } from '../names';
import { printExpression } from './expressions';
import { printQuery } from './queries';

export function printLayout(layout: Layout | undefined): string | undefined {
  if (!layout) return undefined;
  const { time, rollup } = layout;
  const granularity = layout.granularity.toUpperCase();
  const clusteredBy = layout.clusteredBy.map((column) =>
    typeof column === 'number' ? column : quoteName(column.text),
  );
  const metrics = rollup?.metrics.map(({ merge, column }) => `${merge.text}(${quoteName(column.text)})`).join(', ');
  return phrase(
    'PARTITIONED BY',
    time ? `FLOOR(${quoteName(time.text)} TO ${granularity})` : granularity,
    clusteredBy.length > 0 && `CLUSTERED BY ${clusteredBy.join(', ')}`,
    rollup && phrase('ROLLUP BY', rollup.granularity.toUpperCase(), metrics && `(${metrics})`),
    layout.discovers && 'DISCOVER DIMENSIONS',
  );
}

export const printEvents = ({ fields }: EventsClause): string =>
  `FROM EVENTS (${fields.map(({ name, type }) => `${quoteName(name.text)} ${printType(type)}`).join(', ')})`;

const printRule = ({ keep, reach, bounds }: RetentionClause): string =>
  phrase(keep ? 'KEEP' : 'DROP', reach.toUpperCase(), bounds.map((bound) => printExpression(bound)).join(' TO '));

export function printDatasourceAction(action: DatasourceAction): string {
  if (action.kind === 'compact') return 'COMPACT';
  if (action.kind === 'setLayout') return phrase('SET', printLayout(action.layout));
  return `SET RETENTION ${action.rules.length > 0 ? `(${action.rules.map(printRule).join(', ')})` : 'NONE'}`;
}

export function printIngestion(node: DatasourceStatement): string {
  const into = `INTO ${quotePath(node.table.path)}`;
  if (node.kind === 'insertEvents') return phrase('INSERT', into, 'EVENTS', printQuery(node.query));
  const { overwrite, columns } = node;
  const reach = typeof overwrite === 'object' ? `WHERE ${printExpression(overwrite)}` : overwrite?.toUpperCase();
  const head = phrase(reach ? 'REPLACE' : 'INSERT', into, columns && nameList(columns), reach && `OVERWRITE ${reach}`);
  return phrase(head, printQuery(node.query), printLayout(node.layout));
}
