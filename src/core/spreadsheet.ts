/** Text that a spreadsheet would run. They pass over white space before a formula, and some take the full-width signs too. */
export const FORMULA = /^\s*[-=+@＝＋－＠]|^[\t\r]/;
