/** Druid's expression language, from text to a tree. */
import { LochanError } from '../../../core/errors';
import { MAX_ITEMS, tooLong } from '../../../sql/limits';
import { invalid } from '../../body';
import { NULL, numberTerm, stringTerm, type Term } from '../terms';

export type Node =
  | { readonly kind: 'literal'; readonly value: Term }
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'lambda'; readonly parameters: readonly string[]; readonly body: Node }
  /** An operator is a call of its sign. */
  | { readonly kind: 'call'; readonly name: string; readonly args: readonly Node[] };

const TOKEN =
  /\s*((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|[a-z_$][\w$]*|'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|->|[<>=!]=|&&|\|\||[-+*/%^<>!(),[\]])/gisy;

/** The loosest first. */
const LEVELS = [['&&', '||'], ['<', '<=', '>', '>=', '==', '!='], ['+', '-'], ['*', '/', '%'], ['^']];
const DEEPEST = 100;

const controls: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

const unquote = (token: string): string =>
  token
    .slice(1, -1)
    .replace(/\\(?:u([\da-f]{4})|(.))/gis, (_, unit: string | undefined, other: string) =>
      unit ? String.fromCharCode(parseInt(unit, 16)) : (controls[other] ?? other),
    );

const isName = (token = ''): boolean => /^[a-z_$"]/i.test(token);
const nameOf = (token: string): string => (token.startsWith('"') ? unquote(token) : token);
const call = (name: string, ...args: Node[]): Node => ({ kind: 'call', name, args });

export function parseExpression(text: string): Node {
  const matches = [...text.matchAll(TOKEN)];
  const tokens = matches.map(([, token]) => token);
  const end = matches.reduce((length, [whole]) => length + whole.length, 0);
  let [at, depth] = [0, 0];

  function fail(): never {
    const rest = text.slice(matches[at]?.index ?? end).trim();
    throw invalid(
      rest ? `The expression has a syntax error at: ${rest.slice(0, 40)}` : 'The expression ends too soon.',
    );
  }
  const takes = (token: string): boolean => tokens[at] === token && ++at > 0;
  const expect = (token: string): boolean => takes(token) || fail();

  function items(close: string): Node[] {
    const found: Node[] = [];
    while (!takes(close)) {
      if (found.length > 0 && !takes(',') && close !== ']') fail();
      if (found.push(lambda() ?? binary(0)) > MAX_ITEMS) throw tooLong(MAX_ITEMS);
    }
    return found;
  }

  function lambda(): Node | undefined {
    let arrow = at + 1;
    if (tokens[at] === '(') while (isName(tokens[arrow]) || tokens[arrow] === ',') arrow++;
    if (tokens[at] === '(' && tokens[arrow++] !== ')') return undefined;
    if (tokens[arrow] !== '->') return undefined;
    const parameters = tokens.slice(at, arrow).filter(isName).map(nameOf);
    at = arrow + 1;
    return { kind: 'lambda', parameters, body: binary(0) };
  }

  function typedArray(type: string): Node {
    expect('[');
    return call('cast', call('array', ...items(']')), { kind: 'literal', value: stringTerm(`ARRAY<${type}>`) });
  }

  function primary(): Node {
    if (tokens[at] === 'ARRAY' && tokens[at + 1] === '<') at++;
    const token = tokens[at] ?? fail();
    if (token === '<' && tokens[at + 2] === '>') return typedArray(tokens[(at += 3) - 2]);
    if (!/^[-!(['"\w$.]/.test(token) || token === '->' || token === '!=') fail();
    at++;
    if (token === '-' || token === '!') return call(token === '-' ? 'negate' : '!', operand());
    if (token === '[') return call('array', ...items(']'));
    if (token === '(') {
      const inner = binary(0);
      expect(')');
      return inner;
    }
    if (token.startsWith("'")) return { kind: 'literal', value: stringTerm(unquote(token)) };
    if (!isName(token)) return { kind: 'literal', value: numberTerm(token) };
    if (token === 'null') return { kind: 'literal', value: NULL };
    return takes('(')
      ? { kind: 'call', name: token.toLowerCase(), args: items(')') }
      : { kind: 'name', name: nameOf(token) };
  }

  function deeper(): void {
    if (++depth > DEEPEST)
      throw new LochanError('limit_exceeded', `An expression can be ${DEEPEST} levels deep at most.`);
  }

  function operand(): Node {
    deeper();
    const node = primary();
    depth--;
    return node;
  }

  function binary(level: number): Node {
    if (level === LEVELS.length) return operand();
    const before = depth;
    let left = binary(level + 1);
    for (; LEVELS[level].includes(tokens[at]); deeper()) left = call(tokens[at++], left, binary(level + 1));
    depth = before;
    return left;
  }

  const tree = binary(0);
  if (at < tokens.length || text.slice(end).trim()) fail();
  return tree;
}
