import { SQLDialect } from '@codemirror/lang-sql';
import { operatorWords, reservedWords, suggestedWords } from '../../sql/keywords';

const REFLECTION_WORDS = ['aggregate', 'dimensions', 'display', 'localsort', 'measures', 'raw', 'reflections'];

/** The words to highlight and complete. Those that often name columns, such as `year` and `date`, are left out. */
export const dialect = SQLDialect.define({
  keywords: [...reservedWords, ...operatorWords, ...suggestedWords, ...REFLECTION_WORDS, 'interval', 'set'].join(' '),
  types: 'bigint blob boolean decimal double float hugeint integer smallint timestamp timestamptz tinyint uuid varchar',
  operatorChars: '*+-%<>!=&|~^/:',
});
