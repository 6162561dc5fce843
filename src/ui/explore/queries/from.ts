import { quoteName } from '../../../sql/names';
import type { Dimension, Model } from '../model/fields';

const elementOf = ({ name }: Dimension): string => quoteName(`each of ${name}`);

/** One value of a dimension, in a query whose FROM clause has it. */
export const valueOf = (dimension: Dimension): string => (dimension.isList ? elementOf(dimension) : dimension.sql);

/** A row comes once for each different element of the lists among these dimensions, or with NULL if it has none. */
export function fromClause({ path }: Model, dimensions: readonly Dimension[]): string {
  const joins = dimensions
    .filter(({ isList }) => isList)
    .map(
      (list, index) =>
        ` LEFT JOIN unnest(list_distinct(${list.sql})) AS "list ${index + 1}"(${elementOf(list)}) ON true`,
    );
  return `FROM ${path}${joins.join('')}`;
}
