export const initials = {
  args: ['VARCHAR'],
  returns: 'VARCHAR[]',
  help: 'The first letter of each word.',
  call: (text) => text.split(' ').map((word) => word[0]),
};

export const next_day = {
  args: ['TIMESTAMP'],
  returns: 'TIMESTAMP',
  call: (time) => new Date(time.getTime() + 86_400_000),
};

export const half = {
  args: ['INTEGER'],
  returns: 'INTEGER',
  call(number) {
    if (number < 0) throw new RangeError('It is negative.');
    return number / 2;
  },
};

/** Its state has what JSON would lose. */
export const census = {
  args: ['VARCHAR', 'DOUBLE'],
  returns: 'VARCHAR',
  start: () => ({ names: new Set(), least: Infinity, rows: 0n }),
  add(state, name, weight) {
    state.names.add(name);
    state.least = Math.min(state.least, weight);
    state.rows++;
  },
  merge: (a, b) => ({
    names: new Set([...a.names, ...b.names]),
    least: Math.min(a.least, b.least),
    rows: a.rows + b.rows,
  }),
  finish: ({ names, least, rows }) => `${names.size} ${least} ${rows}`,
};
