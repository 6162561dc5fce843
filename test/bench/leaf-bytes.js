// Summing one field of a million records that have a hundred must read under 3% of what is stored.
const FIELDS = Array.from({ length: 100 }, (_, index) => `f${index}`);
const MOST_READ = 0.03;

const valueOf = (index) => `((i * ${7919 + 2 * index}) % 50021)::INTEGER`;
const sumOf = (fields) => `SELECT ${fields.map((field) => `sum(record.${field})`).join(' + ')} AS total FROM wide`;

export const leafBytes = {
  name: 'nested-one-leaf',
  async setUp(engine) {
    const record = FIELDS.map((field, index) => `${field}: ${valueOf(index)}`).join(', ');
    await engine.sql(`CREATE TABLE wide AS SELECT {${record}} AS record FROM range(1000000) t(i)`);
  },
  run: (engine) => engine.sql(sumOf(['f42'])),
  /** A field that no round has cached, against all of them. */
  async note(engine) {
    const share = (await engine.bytesRead(sumOf(['f57']))) / (await engine.bytesRead(sumOf(FIELDS)));
    const note = `reads ${(100 * share).toFixed(2)}% of the stored bytes`;
    if (share > 0 && share < MOST_READ) return note;
    throw new Error(`It ${note}.`);
  },
  tearDown: (engine) => engine.sql('DROP TABLE wide'),
};
