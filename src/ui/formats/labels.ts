/** What the format settings call the options of an import. */
export const LABELS = {
  format: 'Format',
  sheet: 'Sheet',
  schema: 'Schema',
  encoding: 'Encoding',
  delimiter: 'Delimiter',
  quote: 'Quote',
  header: 'First row',
  decimal: 'Decimal mark',
  dateOrder: 'Date order',
  padRows: 'Short rows',
  skipRows: 'Lines above',
  footerRows: 'Footer rows',
  nullWords: 'NULL words',
} as const;

const labels = new Map<string, string>(Object.entries(LABELS));

/** Text in double quotes is the user's, and is matched only to be passed over. */
const MENTION = /"[^"]*"|(?<=\boption )\w+|(?<=\bor )(?:[a-z]+Rows|quote(?= to))/g;

/** The engine names options as the API does. This names them as the page does. */
export const withLabels = (message: string): string =>
  message.replace(MENTION, (word) => (labels.has(word) ? `“${labels.get(word)}”` : word));
