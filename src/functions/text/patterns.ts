/** Regular expressions in RE2's syntax, which match in linear time. */
import { showValue } from '../../core/format';
import { VARCHAR } from '../../core/types';
import type { Overload, ScalarOverload } from '../definition';
import { prepared, refuse, rememberLast, type Run } from '../entries';
import { lazyModule } from '../library';
import { quickened } from './native-regexp';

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

function compile(pattern: string, options: string, allowed: string): Pattern {
  const { RE2JS, RE2JSException } = library.loaded();
  const unknown = [...options].find((option) => !`${allowed} \t\n`.includes(option));
  if (unknown) refuse(`The option '${unknown}' does not apply here. The options are ${[...allowed].join(', ')}.`);
  // Of options that contradict each other, the last one holds.
  const lastOf = (letters: string): string | undefined => [...options].findLast((option) => letters.includes(option));
  const flags = (lastOf('ic') === 'i' ? RE2JS.CASE_INSENSITIVE : 0) | (lastOf('smnp') === 's' ? RE2JS.DOTALL : 0);
  try {
    const source = options.includes('l') ? escapeRegexp(pattern) : pattern;
    const linear = RE2JS.compile(source, flags);
    return flags & RE2JS.CASE_INSENSITIVE ? linear : quickened(linear, source, flags !== 0);
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    return refuse(`The regular expression ${showValue(pattern, VARCHAR)} is not valid: ${error.message}.`);
  }
}

type Compiler = (pattern: string, options?: string) => Pattern;

export const withPattern = (
  signature: Overload['signature'],
  build: (regexp: Compiler) => Run,
  more = '',
): ScalarOverload =>
  prepared(
    signature,
    () => {
      const compilerFor = rememberLast((options: string) =>
        rememberLast((pattern: string) => compile(pattern, options, `cilmnps${more}`)),
      );
      return build((pattern, options = '') => compilerFor(options)(pattern));
    },
    { library },
  );
