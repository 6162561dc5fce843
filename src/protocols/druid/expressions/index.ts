import { didYouMean } from '../../../core/suggest';
import { MAX_DEPTH, tooDeep } from '../../../sql/limits';
import { converted, invalid, text, unsupported, type Reader } from '../../body';
import { elementOf, term, valuesOf, type Deferred, type Lookup, type Term } from '../terms';
import { arrayFunctions, higherOrder } from './arrays';
import { scalarFunctions } from './functions';
import { parseExpression, type Node } from './parser';
import { describeCount } from './signature';

const functions = new Map(Object.entries({ ...scalarFunctions, ...arrayFunctions }));
const appliers = new Map(Object.entries(higherOrder));

/** A name may stand for another expression, so the levels of all that are being translated count together. */
let depth = 0;

/**
 * Where a multi-value dimension is used as one value, the whole expression is computed for each of its values, and for
 * each combination where there are several.
 */
function translate(root: Node, columns: Lookup): Term {
  const mapped = new Map<string, { readonly list: Term; readonly element: Term }>();
  let parameters = 0;

  function scalar(node: Node, lookup: Lookup, within: string): Term {
    const value = visit(node, lookup);
    if (!value.isList) return value;
    if (node.kind !== 'name') throw invalid(`${within} takes one value where it is given an array. Use map().`);
    const entry = mapped.get(value.sql) ?? { list: value, element: elementOf(value, `m${parameters++}`) };
    mapped.set(value.sql, entry);
    return entry.element;
  }

  function apply(name: string, [first, ...rest]: readonly Node[], lookup: Lookup): Term | undefined {
    const applier = appliers.get(name);
    if (!applier) return undefined;
    if (first?.kind !== 'lambda' || first.parameters.length !== applier.count || rest.length !== applier.count)
      throw invalid(
        `${name} takes a lambda of ${applier.count === 1 ? 'x and an array' : 'x and acc, an array and a start'}.`,
      );
    const names = first.parameters.map(() => `x${parameters++}`);
    const body = (...values: Term[]): Term =>
      visit(first.body, (wanted) => values[first.parameters.indexOf(wanted)] ?? lookup(wanted));
    return applier.translate(names, body, ...rest.map((arg) => visit(arg, lookup)));
  }

  function visit(node: Node, lookup: Lookup): Term {
    try {
      if (++depth > MAX_DEPTH) throw tooDeep();
      return termOf(node, lookup);
    } finally {
      depth--;
    }
  }

  function termOf(node: Node, lookup: Lookup): Term {
    if (node.kind === 'literal') return node.value;
    if (node.kind === 'name') return lookup(node.name);
    if (node.kind === 'lambda') throw invalid(`A lambda is the first argument of ${[...appliers.keys()].join(', ')}.`);
    const { name, args } = node;
    const applied = apply(name, args, lookup);
    if (applied) return applied;
    const definition = functions.get(name);
    if (!definition) throw unsupported(`The function ${name}`, didYouMean(name, functions.keys()).trim());
    if (args.length < definition.least || args.length > definition.most)
      throw invalid(`${name} takes ${describeCount(definition)}.`);
    return definition.translate(
      ...args.map((arg) => (definition.takesLists ? visit(arg, lookup) : scalar(arg, lookup, name))),
    );
  }

  let result = visit(root, columns);
  for (const { list, element } of mapped.values()) {
    const sql = `list_transform(${valuesOf(list).sql}, lambda ${element.sql}: ${result.sql})`;
    result = term(result.kind, result.isList ? `flatten(${sql})` : sql, true);
  }
  return result;
}

export const expression: Reader<Deferred> = converted(text, (source) => {
  const tree = parseExpression(source);
  return (lookup) => translate(tree, lookup);
});
