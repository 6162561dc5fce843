import type { AlterAction, ColumnDefinition, Constraint, Creation, Name, ReflectionDefinition } from '../ast';
import type { PolicyChange, ReflectionDimension, SetClause, Statement, StatementOf } from '../ast';
import { printDatasourceAction, printEvents, printIngestion, printLayout } from './datasources';
import { printExpression } from './expressions';
import { nameList, phrase, printType, quoteName, quotePath, quoteString } from '../names';
import { printItems, printQuery, printTable, printWith } from './queries';

const quote = ({ text }: Name): string => quoteName(text);

const printOptions = ({ options }: StatementOf<'copy' | 'createStream'>): string | false =>
  options.length > 0 && `(${options.map(({ name, value }) => `${quote(name)} ${printExpression(value)}`).join(', ')})`;

export function printStatement(node: Statement): string {
  switch (node.kind) {
    case 'query':
      return printQuery(node);
    case 'explain':
      return phrase('EXPLAIN', node.analyze && 'ANALYZE', printStatement(node.statement));
    case 'createTable': {
      const elements = [...node.columns.map(printColumn), ...node.constraints.map(printConstraint)];
      return phrase(`${printCreation(node, 'TABLE')} (${elements.join(', ')})`, printLayout(node.layout));
    }
    case 'createTableAs':
    case 'createView': {
      const head = printCreation(node, node.kind === 'createView' ? 'VIEW' : 'TABLE');
      const columns = node.events ? printEvents(node.events) : node.columns.length > 0 && nameList(node.columns);
      return phrase(head, columns, 'AS', printQuery(node.query), printLayout(node.layout));
    }
    case 'load':
    case 'insertEvents':
      return printIngestion(node);
    case 'createSchema':
      return phrase('CREATE SCHEMA', node.ifNotExists && 'IF NOT EXISTS', quotePath(node.name.path));
    case 'drop':
    case 'alter': {
      const head = phrase(
        `${node.kind} ${node.what}`.toUpperCase(),
        node.ifExists && 'IF EXISTS',
        quotePath(node.name.path),
      );
      return phrase(head, node.kind === 'alter' ? printAction(node.action) : node.cascade && 'CASCADE');
    }
    case 'move': {
      const head = phrase('ALTER', node.what.toUpperCase(), node.ifExists && 'IF EXISTS', quotePath(node.name.path));
      return phrase(head, node.into ? 'MOVE TO' : 'RENAME TO', quotePath(node.to.path));
    }
    case 'annotate': {
      const subject = `${node.what.toUpperCase()} ${quotePath(node.name.path)}`;
      return 'tags' in node.note
        ? `ALTER ${subject} SET TAGS (${node.note.tags.map(quoteString).join(', ')})`
        : `COMMENT ON ${subject} IS ${quoteString(node.note.description)}`;
    }
    case 'insert':
    case 'update':
    case 'delete':
      return phrase(
        printWith(node.with),
        printModification(node),
        node.returning && `RETURNING ${printItems(node.returning)}`,
      );
    case 'copy':
      return phrase(`COPY (${printQuery(node.query)}) TO ${quoteString(node.target.text)}`, printOptions(node));
    case 'createStream': {
      const head = phrase('CREATE', node.orReplace && 'OR REPLACE', 'STREAM', node.ifNotExists && 'IF NOT EXISTS');
      const source = phrase(node.connector.toUpperCase(), node.url && quoteString(node.url.text), printOptions(node));
      return `${head} ${quote(node.name)} INTO ${quotePath(node.table.path)} FROM ${source}`;
    }
    case 'controlStream': {
      const subject = phrase('STREAM', node.ifExists && 'IF EXISTS', quote(node.name));
      return node.action === 'drop' ? `DROP ${subject}` : `ALTER ${subject} ${node.action.toUpperCase()}`;
    }
    case 'describe':
    case 'summarize':
      return phrase(node.kind.toUpperCase(), node.table ? quotePath(node.table.path) : printQuery(node.query));
    case 'show':
      return phrase('SHOW', node.what.toUpperCase(), node.within && `FROM ${quotePath(node.within.path)}`);
    case 'set':
      return node.value ? `SET ${quote(node.name)} = ${printExpression(node.value)}` : `RESET ${quote(node.name)}`;
    case 'source': {
      const name = quotePath(node.name.path);
      if (node.action === 'drop')
        return phrase('DROP SOURCE', node.ifExists && 'IF EXISTS', name, node.cascade && 'CASCADE');
      return node.action === 'show files'
        ? `SHOW FILES IN ${name}`
        : `ALTER SOURCE ${name} ${node.action.toUpperCase()}`;
    }
    case 'sourceRefresh':
      return `ALTER SOURCE ${quote(node.name)} ${node.change ? printPolicy(node.change) : 'REFRESH REFLECTIONS'}`;
    case 'suggestReflections':
      return phrase(
        'SUGGEST REFLECTIONS',
        node.name && `FOR ${quotePath(node.name.path)}`,
        node.query && `FOR ${printQuery(node.query)}`,
      );
    case 'optimizeReflections':
      return 'OPTIMIZE REFLECTIONS';
  }
}

function printModification(node: StatementOf<'insert' | 'update' | 'delete'>): string {
  const table = phrase(quotePath(node.table.path), node.alias && `AS ${quote(node.alias)}`);
  if (node.kind === 'insert') {
    const head = phrase('INSERT', node.onConflict === 'replace' && 'OR REPLACE', 'INTO', table);
    const columns = node.byName ? 'BY NAME' : node.columns && nameList(node.columns);
    return phrase(head, columns, node.query ? printQuery(node.query) : 'DEFAULT VALUES', printConflict(node));
  }
  const where = node.where && `WHERE ${printExpression(node.where)}`;
  if (node.kind === 'delete')
    return phrase('DELETE FROM', table, node.using && `USING ${printTable(node.using)}`, where);
  return phrase('UPDATE', table, printSet(node.set), node.from && `FROM ${printTable(node.from)}`, where);
}

const printSet = (set: readonly SetClause[]): string =>
  `SET ${set.map(({ column, value }) => `${quote(column)} = ${printExpression(value)}`).join(', ')}`;

function printConflict({ onConflict, conflictKey }: StatementOf<'insert'>): string | undefined {
  if (!onConflict || onConflict === 'replace') return undefined;
  const head = phrase('ON CONFLICT', conflictKey && nameList(conflictKey), 'DO');
  if (onConflict === 'ignore') return `${head} NOTHING`;
  const { set, where } = onConflict;
  return phrase(head, 'UPDATE', printSet(set), where && `WHERE ${printExpression(where)}`);
}

const printCreation = ({ name, orReplace, temporary, ifNotExists }: Creation, what: string): string =>
  phrase(
    'CREATE',
    orReplace && 'OR REPLACE',
    temporary && 'TEMPORARY',
    what,
    ifNotExists && 'IF NOT EXISTS',
    quotePath(name.path),
  );

const printColumn = (column: ColumnDefinition): string =>
  phrase(
    quote(column.name),
    printType(column.type),
    column.notNull && 'NOT NULL',
    column.default && `DEFAULT ${printExpression(column.default.expr)}`,
  );

const printConstraint = (constraint: Constraint): string =>
  constraint.kind === 'check'
    ? `CHECK (${printExpression(constraint.expr)})`
    : `${constraint.kind === 'unique' ? 'UNIQUE' : 'PRIMARY KEY'} ${nameList(constraint.columns)}`;

function printPolicy({ part, value }: PolicyChange): string {
  const subject = { refresh: 'SET REFRESH', expiry: 'SET EXPIRE', method: 'SET REFRESH METHOD' }[part];
  if (typeof value === 'number') return `${subject} ${part === 'expiry' ? 'AFTER' : 'EVERY'} ${value / 1000} SECONDS`;
  return `${subject} ${typeof value === 'string' ? value.toUpperCase() : `INCREMENTAL BY ${quote(value)}`}`;
}

function printAction(action: AlterAction): string {
  const words = action.kind.replace(/[A-Z]/g, ' $&').toUpperCase();
  switch (action.kind) {
    case 'addColumn':
      return phrase(words, action.ifNotExists && 'IF NOT EXISTS', printColumn(action.column));
    case 'dropColumn':
      return phrase(words, action.ifExists && 'IF EXISTS', quote(action.column), action.cascade && 'CASCADE');
    case 'renameColumn':
      return phrase(words, quote(action.column), 'TO', quote(action.to));
    case 'setType': {
      const using = action.using && `USING ${printExpression(action.using)}`;
      return phrase('ALTER COLUMN', quote(action.column), 'TYPE', printType(action.type), using);
    }
    case 'setDefault': {
      const change = action.default ? `SET DEFAULT ${printExpression(action.default.expr)}` : 'DROP DEFAULT';
      return phrase('ALTER COLUMN', quote(action.column), change);
    }
    case 'setNotNull':
      return phrase('ALTER COLUMN', quote(action.column), action.notNull ? 'SET' : 'DROP', 'NOT NULL');
    case 'setLayout':
    case 'setRetention':
    case 'compact':
      return printDatasourceAction(action);
    case 'setRefreshPolicy':
      return printPolicy(action.change);
    case 'renameReflection':
      return phrase(words, quote(action.name), 'TO', quote(action.to));
    case 'exportReflection':
      return `EXPORT REFLECTION ${quote(action.name)} TO ${quoteString(action.file)}`;
    case 'createReflection':
      return `CREATE ${action.orReplace ? 'OR REPLACE ' : ''}${action.definition.kind.toUpperCase()} REFLECTION ${quote(action.name)} USING ${printReflection(action.definition)}`;
    default:
      return phrase(words, 'name' in action && quote(action.name));
  }
}

const printDimensions = (dimensions: readonly ReflectionDimension[]): string =>
  dimensions.map(({ column, grain }) => phrase(quote(column), grain && `BY ${grain.toUpperCase()}`)).join(', ');

function printReflection(definition: ReflectionDefinition): string {
  if (definition.kind === 'external')
    return 'url' in definition.target ? quoteString(definition.target.url) : quotePath(definition.target.path);
  const option = (word: string, columns: readonly Name[]): string | false =>
    columns.length > 0 && `${word} BY ${nameList(columns)}`;
  const layout = phrase(
    option('DISTRIBUTE', definition.distributeBy),
    definition.striped && 'STRIPED',
    definition.partitionBy.length > 0 && `PARTITION BY (${printDimensions(definition.partitionBy)})`,
    option('LOCALSORT', definition.localSortBy),
  );
  if (definition.kind === 'raw') return phrase('DISPLAY', nameList(definition.display), layout);
  const measures = definition.measures.map(({ column, kinds }) =>
    phrase(quote(column), kinds.length > 0 && `(${kinds.join(', ').toUpperCase()})`),
  );
  return phrase(`DIMENSIONS (${printDimensions(definition.dimensions)}) MEASURES (${measures.join(', ')})`, layout);
}
