/** A file's schema as columns, with the lists and maps of every age of the format. */
import type { SchemaElement } from 'hyparquet';
import { checkNesting, listType, mapType, MAX_DEPTH, structType, tooDeep } from '../../core/nested';
import type { Field, SqlType } from '../../core/types';
import { uniqueNames } from '../names';
import { leafOf, type ParquetLeaf } from './columns';

/** A column of a Parquet file. The `required` parts of a nested type give exactly the levels that the file has. */
export interface ParquetColumn extends Field {
  /** Depth first. A column that is not nested has one. */
  readonly leaves: readonly ParquetLeaf[];
}

interface Tree {
  readonly element: SchemaElement;
  readonly children: readonly Tree[];
  readonly leaves: readonly ParquetLeaf[];
}

const isRepeated = ({ element }: Tree): boolean => element.repetition_type === 'REPEATED';

const annotationOf = ({ element }: Tree): string | undefined => element.logical_type?.type ?? element.converted_type;

/** The schema is listed depth first. A group without leaves has no data, and is left out. */
function treesOf(schema: readonly SchemaElement[], file: string): readonly Tree[] {
  let [next, chunk] = [0, 0];
  function read(path: readonly string[]): Tree {
    const element = schema.at(next++);
    if (!element) throw new Error('its schema ends early');
    // A list or a map takes two groups.
    if (path.length > 2 * MAX_DEPTH + 1) throw tooDeep(`The column "${path[0]}" of ${file}`);
    if (element.type && !element.num_children && path.length)
      return { element, children: [], leaves: [leafOf(element, path.join('.'), chunk++)] };
    const children: Tree[] = [];
    while (children.length < (element.num_children ?? 0)) children.push(read([...path, schema.at(next)?.name ?? '']));
    return {
      element,
      children: children.filter(({ leaves }) => leaves.length),
      leaves: children.flatMap(({ leaves }) => leaves),
    };
  }
  return read([]).children;
}

/** Before lists had three levels, the repeated field was itself the element. These are the format's rules to tell. */
const isOwnElement = (repeated: Tree, list: Tree): boolean =>
  repeated.children.length !== 1 ||
  isRepeated(repeated.children[0]) ||
  ['array', `${list.element.name}_tuple`].includes(repeated.element.name);

/** The type of one occurrence of a field. */
function contentOf(tree: Tree): SqlType {
  const { children, leaves } = tree;
  if (children.length === 0) return leaves[0].type;
  const [inner] = children;
  if (children.length === 1 && isRepeated(inner)) {
    const annotation = annotationOf(tree);
    const isMap = annotation === 'MAP' || annotation === 'MAP_KEY_VALUE';
    if (isMap && inner.children.length === 2) return mapType(typeOf(inner.children[0]), typeOf(inner.children[1]));
    if (isMap || annotation === 'LIST')
      return listType(isOwnElement(inner, tree) ? { ...contentOf(inner), required: true } : typeOf(inner.children[0]));
  }
  const names = uniqueNames(children.map(({ element }) => element.name));
  return structType(children.map((child, i) => ({ name: names[i], type: typeOf(child) })));
}

function typeOf(tree: Tree): SqlType {
  if (isRepeated(tree)) return { ...listType({ ...contentOf(tree), required: true }), required: true };
  return tree.element.repetition_type === 'REQUIRED' ? { ...contentOf(tree), required: true } : contentOf(tree);
}

/** The names are as the file has them, and may repeat. */
export function columnsOf(schema: readonly SchemaElement[], file: string): ParquetColumn[] {
  return treesOf(schema, file).map((tree) => {
    const [{ name }, type] = [tree.element, tree.children.length || isRepeated(tree) ? typeOf(tree) : contentOf(tree)];
    checkNesting(type, `The column "${name}" of ${file}`);
    return { name, type, leaves: tree.leaves };
  });
}
