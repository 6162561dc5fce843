/** Names and values that something might take for HTML, SQL, a formula, a template or a property of every object. */
export const MARKUP = '<img src=x onerror="window.hit=1"><b>&amp;</b>';
export const SQL = `x'); DROP TABLE "t"; -- /*`;
export const FORMULA = '=HYPERLINK("a",1+1)';

export const TRICKY = [
  MARKUP,
  SQL,
  FORMULA,
  '$& $1 ${a} ? :x %s',
  'a\\.b%_\\',
  '__proto__',
  'constructor',
  'select',
  '+a,b;c',
];

/** Written apart from the product's own quoting, so that a fault in that cannot hide. */
export const named = (name: string) => `"${name.replaceAll('"', '""')}"`;
export const quoted = (text: string) => `'${text.replaceAll("'", "''")}'`;
