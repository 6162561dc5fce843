/** Columns as Dremio describes them. */
import { childrenOf } from '../../core/nested';
import { decimalType, MAX_PRECISION, type Field, type SqlType } from '../../core/types';

const names: Partial<Record<SqlType['kind'], string>> = {
  blob: 'VARBINARY',
  uuid: 'VARCHAR',
  timestamptz: 'TIMESTAMP',
  interval: 'INTERVAL DAY TO SECOND',
};

function describeType(type: SqlType): object {
  if (type.kind === 'decimal') return { name: 'DECIMAL', precision: type.precision, scale: type.scale };
  if (type.kind === 'list') return { name: 'LIST', subSchema: [{ type: describeType(type.element) }] };
  if (type.kind === 'struct') return { name: 'STRUCT', subSchema: describeFields(childrenOf(type)) };
  if (type.kind === 'map')
    return {
      name: 'MAP',
      subSchema: describeFields([
        { name: 'key', type: type.key },
        { name: 'value', type: type.value },
      ]),
    };
  if (type.kind !== 'integer') return { name: names[type.kind] ?? type.kind.toUpperCase() };
  const bits = type.bits + Number(!type.signed);
  return bits > 64 ? describeType(decimalType(MAX_PRECISION, 0)) : { name: bits > 32 ? 'BIGINT' : 'INTEGER' };
}

export const describeFields = (fields: readonly Field[]): object[] =>
  fields.map(({ name, type }) => ({ name, type: describeType(type) }));
