/** Syntax trees as text that parses to a tree of the same meaning, and that prints the same again. */
export { printExpression } from './print/expressions';
export { printStatement as print } from './print/statements';
export { quotePath } from './names';
