/** Regular expressions in RE2's syntax, which match in linear time. */
import type { Compiled } from '../../codegen/value';
import { LochanError } from '../../core/errors';
import { showValue } from '../../core/format';
import { VARCHAR } from '../../core/types';
import type { CallSite, Overload, ScalarOverload } from '../definition';
import { emitted, refuse, rememberLast, type Run } from '../entries';
import { lazyModule } from '../library';
import type { Instructions } from './automaton';
import { quickened } from './native-regexp';
import type { Code } from './regexp-code';

/** Goes through the matches in one text. */
export interface Matcher {
  find(from?: number): boolean;
  start(): number;
  end(): number;
  group(index: number): string | null;
}

export interface Pattern {
  groupCount(): number;
  test(text: string): boolean;
  testExact(text: string): boolean;
  matcher(text: string): Matcher;
}

const library = lazyModule(() => import('re2js'));

export const escapeRegexp = (text: string): string =>
  text.replace(/[^\w\u0080-\uffff]/g, (character) => (character === '\0' ? '\\x00' : `\\${character}`));

function compile(pattern: string, options: string, allowed: string): Pattern & { readonly program: Instructions } {
  const { RE2JS, RE2JSException } = library.loaded();
  const unknown = [...options].find((option) => !`${allowed} \t\n`.includes(option));
  if (unknown) refuse(`The option '${unknown}' does not apply here. The options are ${[...allowed].join(', ')}.`);
  // Of options that contradict each other, the last one holds.
  const lastOf = (letters: string): string | undefined => [...options].findLast((option) => letters.includes(option));
  const flags = (lastOf('ic') === 'i' ? RE2JS.CASE_INSENSITIVE : 0) | (lastOf('smnp') === 's' ? RE2JS.DOTALL : 0);
  try {
    const source = options.includes('l') ? escapeRegexp(pattern) : pattern;
    const linear = RE2JS.compile(source, flags);
    const quickest = flags & RE2JS.CASE_INSENSITIVE ? linear : quickened(linear, source, flags !== 0);
    return Object.assign(quickest, { program: linear.re2().prog as Instructions });
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    return refuse(`The regular expression ${showValue(pattern, VARCHAR)} is not valid: ${error.message}.`);
  }
}

type Compiler = (pattern: string, options?: string) => ReturnType<typeof compile>;

function compiler(more: string): Compiler {
  const compilerFor = rememberLast((options: string) =>
    rememberLast((pattern: string) => compile(pattern, options, `cilmnps${more}`)),
  );
  return (pattern, options = '') => compilerFor(options)(pattern);
}

/** Makes the code for a function from its arguments after the text, where it can. */
type Coder = (regexp: Compiler) => (...constants: never[]) => Code | undefined;

function codeFor({ args }: CallSite, code: ReturnType<Coder>): Code | undefined {
  const constants = args.slice(1).map(({ constant }) => constant);
  try {
    return constants.includes(undefined) || args[0].constant !== undefined
      ? undefined
      : code(...(constants as never[]));
  } catch (error) {
    // A bad pattern is reported when a row comes to it.
    if (error instanceof LochanError) return undefined;
    throw error;
  }
}

/** `more` are the options that it takes besides the usual ones. */
export const withPattern = (
  signature: Overload['signature'],
  build: (regexp: Compiler) => Run,
  { more = '', coder }: { more?: string; coder?: Coder } = {},
): ScalarOverload =>
  emitted(
    signature,
    (emitter, args, site) => {
      const regexp = compiler(more);
      const general = (): Compiled => emitter.host(build(regexp), args, site.returns, false, site.args);
      const code = coder && codeFor(site, coder(regexp));
      if (!code) return general();
      return emitter.choose(site.returns, (give) => {
        emitter.f.block((tooHard) => give(code(emitter, args[0], tooHard)));
        give(general());
      });
    },
    { library },
  );
