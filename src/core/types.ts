export interface IntegerType {
  readonly kind: 'integer';
  readonly bits: 8 | 16 | 32 | 64 | 128;
  readonly signed: boolean;
}

export interface DecimalType {
  readonly kind: 'decimal';
  readonly precision: number;
  readonly scale: number;
}

export interface Field {
  readonly name: string;
  readonly type: SqlType;
}

type PlainKind =
  | 'null'
  | 'boolean'
  | 'float'
  | 'double'
  | 'varchar'
  | 'blob'
  | 'uuid'
  | 'date'
  | 'time'
  | 'timestamp'
  | 'timestamptz'
  | 'interval';

export interface ListType {
  readonly kind: 'list';
  readonly element: SqlType;
}

export interface StructType {
  readonly kind: 'struct';
  /** Every name is empty in a struct made by `row(…)`. */
  readonly fields: readonly Field[];
}

export interface MapType {
  readonly kind: 'map';
  readonly key: SqlType;
  readonly value: SqlType;
}

export type NestedType = ListType | StructType | MapType;

/** Sketches store their kind's place in this list. */
export const SKETCH_KINDS = ['hll', 'theta', 'quantile', 'histogram'] as const;
export type SketchKind = (typeof SKETCH_KINDS)[number];

export type SqlType = ({ readonly kind: PlainKind } | IntegerType | DecimalType | NestedType) & {
  /**
   * The schema that the value came from does not let it be missing, so it takes no definition level. Dremel's
   * `repeated T` is a required list of required T. This proves nothing, since an outer join can make any value NULL,
   * and types that differ only in it are the same.
   */
  readonly required?: boolean;
  /** Text that is valid JSON. */
  readonly isJson?: boolean;
  /** A blob that is a sketch of this kind. */
  readonly sketch?: SketchKind;
};

export const MAX_PRECISION = 38;

export const integerType = (bits: IntegerType['bits'], signed = true): IntegerType => ({
  kind: 'integer',
  bits,
  signed,
});
export const decimalType = (precision: number, scale: number): DecimalType => ({ kind: 'decimal', precision, scale });

/** The type of a bare NULL, which converts to every other. */
export const NULL: SqlType = { kind: 'null' };
export const BOOLEAN: SqlType = { kind: 'boolean' };
export const TINYINT = integerType(8);
export const SMALLINT = integerType(16);
export const INTEGER = integerType(32);
export const BIGINT = integerType(64);
export const HUGEINT = integerType(128);
export const UTINYINT = integerType(8, false);
export const USMALLINT = integerType(16, false);
export const UINTEGER = integerType(32, false);
export const UBIGINT = integerType(64, false);
export const FLOAT: SqlType = { kind: 'float' };
export const DOUBLE: SqlType = { kind: 'double' };
export const VARCHAR: SqlType = { kind: 'varchar' };
export const JSON_TEXT: SqlType = { kind: 'varchar', isJson: true };
export const BLOB: SqlType = { kind: 'blob' };
export const sketchType = (sketch: SketchKind): SqlType => ({ kind: 'blob', sketch });
export const UUID: SqlType = { kind: 'uuid' };
export const DATE: SqlType = { kind: 'date' };
export const TIME: SqlType = { kind: 'time' };
export const TIMESTAMP: SqlType = { kind: 'timestamp' };
export const TIMESTAMPTZ: SqlType = { kind: 'timestamptz' };
export const INTERVAL: SqlType = { kind: 'interval' };

const integerNames = { 8: 'TINYINT', 16: 'SMALLINT', 32: 'INTEGER', 64: 'BIGINT', 128: 'HUGEINT' };

function fieldText({ name, type }: Field): string {
  if (name === '') return typeName(type);
  return `${/^[a-z_]\w*$/i.test(name) ? name : `"${name.replaceAll('"', '""')}"`} ${typeName(type)}`;
}

/** The type as SQL spells it. */
export function typeName(type: SqlType): string {
  switch (type.kind) {
    case 'integer':
      return (type.signed ? '' : 'U') + integerNames[type.bits];
    case 'decimal':
      return `DECIMAL(${type.precision},${type.scale})`;
    case 'varchar':
      return type.isJson ? 'JSON' : 'VARCHAR';
    case 'blob':
      return type.sketch ? `${type.sketch.toUpperCase()}_SKETCH` : 'BLOB';
    case 'timestamptz':
      return 'TIMESTAMP WITH TIME ZONE';
    case 'list':
      return `${typeName(type.element)}[]`;
    case 'struct':
      return `STRUCT(${type.fields.map(fieldText).join(', ')})`;
    case 'map':
      return `MAP(${typeName(type.key)}, ${typeName(type.value)})`;
    default:
      return type.kind.toUpperCase();
  }
}

export const sameType = (a: SqlType, b: SqlType): boolean =>
  a === b || (a.kind === b.kind && typeName(a) === typeName(b));

export const isExact = (type: SqlType): type is IntegerType | DecimalType =>
  type.kind === 'integer' || type.kind === 'decimal';
export const isFloating = (type: SqlType): boolean => type.kind === 'float' || type.kind === 'double';
export const isNumeric = (type: SqlType): boolean => isExact(type) || isFloating(type);
