import { expect } from 'vitest';
import { EDGE_TEXTS, mutatedBytes, mutatedJson, mutatedText, partsOf } from './mutations';
import { closedWorkspace, tries } from './trials';

const CSV = [
  'id,name,price,day\n1,"Lee, A",1.50,2024-01-31\n2,"say ""hi""\nthere",,2024-02-01\n3,é,-7e3,2024-02-02\n',
  '\ufeffReport of May\r\n\r\nzip;sum;when\r\n06075;1.234,5;31.01.2024 10:00\r\n10001;-2,5;01.02.2024 23:59\r\nTotal\r\n',
  'a\tb\tc\ntrue\t12:30:00\t2024-01-01T00:00:00+02:00\nfalse\t01:02:03.5\t2024-06-01T00:00:00Z\n',
  'sep=|\n"$1,200.00"|45%|1/2/24|NA\n"(3.00)"|1%|13/2/24|9223372036854775807\n',
  `n,m\n${Array.from({ length: 40 }, (_, i) => `${i},x${i % 3}\n`).join('')}`,
];
const CSV_OPTIONS = [
  { delimiter: ',', quote: "'", header: false },
  { skipRows: 1, footerRows: 1, padRows: true, nullWords: ['NA'] },
  { types: { id: 'TINYINT', price: 'DECIMAL(4,2)' }, names: ['id', 'name', 'price'] },
  { encoding: 'utf-16le', allText: true },
  { decimal: ',', dateOrder: 'dmy', encoding: 'latin1' },
];

const RECORDS = [
  { id: 1, name: 'é\n"', tags: ['a', null], at: '2024-01-01T00:00:00Z', links: { back: [1, 2], on: [{ x: 1.5 }] } },
  { id: 2, name: null, tags: [], day: '2024-01-01', links: {}, grid: [[1], []], flag: true },
];
const JSON_OPTIONS = [
  { schema: 'message M { required int64 id; optional string name; repeated string tags; }' },
  { columns: ['id', 'links'], types: { id: 'SMALLINT', links: 'STRUCT(back INTEGER[])' } },
  { types: { links: 'JSON', tags: 'VARCHAR[]' } },
];

function optionsFrom(choices, all: object[]) {
  if (choices.chance(60)) return {};
  const options = Object.entries(choices.pick(all));
  const changed = (value) =>
    typeof value === 'string' ? mutatedText(choices, value) : choices.pick([0, 1e15, [choices.pick(EDGE_TEXTS)]]);
  return Object.fromEntries(options.map(([name, value]) => [name, choices.chance(20) ? changed(value) : value]));
}

/** What was accepted must also be readable, with as many rows as were told. */
async function importer(format: string) {
  const db = await closedWorkspace();
  return async ({ bytes, options, isNamed }) => {
    const given = { ...options, format: isNamed ? format : undefined, replace: true, fresh: true };
    const { rowCount } = await db.addFile('t', Buffer.from(bytes, 'latin1'), given);
    expect(await db.rows('FROM t')).toHaveLength(rowCount);
  };
}

const inputOf = (choices, bytes: Uint8Array, options: object[]) => ({
  bytes: Buffer.from(bytes).toString('latin1'),
  options: optionsFrom(choices, options),
  isNamed: choices.chance(50),
});

tries('CSV', 200, async () => ({
  make: (choices) =>
    inputOf(
      choices,
      mutatedBytes(choices, Buffer.from(choices.pick(CSV)), [...',;\t|"\r\n#-.:/ 0', '""', '\r\n']),
      CSV_OPTIONS,
    ),
  run: await importer('csv'),
}));

tries('JSON', 200, async () => ({
  make(choices) {
    const donors = partsOf(RECORDS);
    const records = choices.several(1, 12, (i) =>
      i === 0 || choices.chance(15) ? mutatedJson(choices, RECORDS[i % 2], donors) : JSON.stringify(RECORDS[i % 2]),
    );
    if (choices.chance(50)) records.reverse();
    const bytes = Buffer.from(choices.pick([records.join('\n'), `[${records}]`, `{"data": [${records}]}`]));
    const words = [...'{}[],:"\\\n', '\\u', '\\ud800', 'null'];
    return inputOf(choices, choices.chance(30) ? mutatedBytes(choices, bytes, words) : bytes, JSON_OPTIONS);
  },
  run: await importer('json'),
}));

tries('JSON as events', 100, async () => {
  const db = await closedWorkspace();
  return {
    make: (choices) => choices.several(1, 3, (i) => mutatedJson(choices, RECORDS[i % 2], partsOf(RECORDS))),
    async run(texts) {
      await db.sql('DROP TABLE IF EXISTS t');
      for (const text of texts) {
        await db.sql('SELECT ?::JSON', { params: [text] });
        if (!/NaN|inf/i.test(text)) await db.append('t', [JSON.parse(text)]);
      }
    },
  };
});
