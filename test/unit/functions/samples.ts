/** Awkward values of every type, as the text that casts to them. */

export interface Pool {
  type: string;
  values: string[];
}

const words = (text: string) => text.split(' ');
const pool = (type: string, values: string[]): Pool[] => [{ type, values }];

function integers(type: string, bits: bigint, signed = true): Pool {
  const [min, max] = signed ? [-(1n << (bits - 1n)), (1n << (bits - 1n)) - 1n] : [0n, (1n << bits) - 1n];
  const edges = [0n, 1n, 2n, 3n, 7n, 15n, 25n, 100n, 12345n, 1n << 31n, 3037000500n, (1n << 53n) + 1n, 1n << 63n];
  const values = [min, max, max - 1n, max / 3n, ...edges.flatMap((edge) => [edge, -edge])];
  return { type, values: values.filter((value) => value >= min && value <= max).map(String) };
}

function decimals(precision: number, scale: number): Pool {
  const most = `${'9'.repeat(precision - scale)}.${'9'.repeat(scale)}`;
  const sizes = words('0 0.5 0.05 0.449 1 1.5 2.5 9.95 15.255 125 32767.5 1234567.891 9007199254740993.5');
  const fitting = sizes.filter((size) => Math.ceil(Number(size)) < 10 ** (precision - scale) || Number(size) < 0.9);
  return { type: `DECIMAL(${precision},${scale})`, values: [most, ...fitting].flatMap((size) => [size, `-${size}`]) };
}

const signed = [
  integers('TINYINT', 8n),
  integers('SMALLINT', 16n),
  integers('INTEGER', 32n),
  integers('BIGINT', 64n),
  integers('HUGEINT', 128n),
];
const unsigned = [
  integers('UTINYINT', 8n, false),
  integers('USMALLINT', 16n, false),
  integers('UINTEGER', 32n, false),
  integers('UBIGINT', 64n, false),
];
const decimal = [
  decimals(4, 1),
  decimals(3, 3),
  decimals(9, 0),
  decimals(15, 2),
  decimals(18, 4),
  decimals(30, 10),
  decimals(38, 2),
];

const tame = words('0 1 -1 0.5 -0.5 1.5 2.5 -2.5 0.1 0.125 3 7.25 -10 100 1234.5678 0.00001 -99.995');
const double = pool('DOUBLE', [
  ...tame,
  ...words('-0.0 nan inf -inf 1e15 1e16 2147483647.5 1e19 -1e30 1e300 5e-324 0.49999999999999994'),
]);
const float = pool('FLOAT', [...tame, ...words('nan inf -inf 16777216 3e38 1e-40')]);

const days = words(
  '1970-01-01 1969-12-31 2000-02-29 2024-02-29 2023-01-31 2021-01-03 2020-12-31 2024-12-30 2023-03-12 2023-11-05 1900-03-01 2001-01-01 1999-12-31 2100-02-28',
);
const farDays = words('0001-01-01 0000-12-31 -0044-03-15 -1001-07-04 1582-10-10 9999-12-31 12345-06-07');
const times = words(
  '00:00:00 00:00:00.000001 01:30:00 02:30:00 06:30:00 08:15:42.5 12:00:00 13:07:09.123456 23:59:59.999999',
);
const infinities = ['infinity', '-infinity'];
const at = (dates: string[]) =>
  dates.flatMap((date, i) => [1, 4, 6].map((step) => `${date} ${times[(i * step + step) % times.length]}`));

const date = pool('DATE', [...days, ...farDays, ...infinities, '5881580-07-10', '-5877641-06-25']);
const timestamp = pool('TIMESTAMP', [...at(days), ...at(farDays), ...infinities, '294247-01-10 04:00:54.775806']);
const instant = pool('TIMESTAMPTZ', [...at(days), ...infinities]);
const time = pool('TIME', [...times, '24:00:00']);
const shortIntervals = [
  '0 s',
  '1 day',
  '-1 day',
  '1 month',
  '-13 months',
  '90 minutes',
  '-1 us',
  '36 hours',
  '1 year 2 months 3 days 04:05:06.789',
  '-45 days -01:30:00',
  '1 month -1 day 3 hours',
  '-1 month 20 hours',
];
const interval = pool('INTERVAL', [...shortIntervals, '1 month -1 day', '2147483647 days', '1000000 years']);
const blob = pool('BLOB', ['', 'a', 'abc', '\\x00\\xFF', '\\xC3\\xA9', '0123456789abcdef', '\\x27 \\x5C']);
const uuid = pool(
  'UUID',
  words(
    '00000000-0000-0000-0000-000000000000 ffffffff-ffff-4fff-bfff-ffffffffffff 018f3c5e-7a10-7cc3-98c4-dc0c0c07398f',
  ),
);
const boolean = pool('BOOLEAN', ['true', 'false']);

const text = pool('VARCHAR', [
  ...[
    '',
    ' ',
    'a',
    'ab',
    'abc',
    'aaa',
    'Hello, World',
    '  padded\u00a0 ',
    'a,b,,c',
    "it's",
    '50% off_',
    'a\nb',
    'a\\b',
  ],
  ...[
    'é',
    'héllo wörld',
    'Straße İΣ',
    '😀b',
    'e\u0301a',
    '日本語のテキストはとても長いです',
    'ǅ ᾳ ﬁ',
    'ababababababababababababababababc',
  ],
  ...['The quick brown fox jumps over the lazy dog', 'sixteen bytes ok', 'fifteen bytes oé and then some more'],
]);

const texts = (values: string[]) => pool('VARCHAR', values);
const counts = (type: string, list: string) => pool(type, words(list));

const documents = [
  ...words('null true -7 18446744073709551615 123456789012345678901234567890 1.50 1e21 "x" {} [[],{}] [1,-1,2.5]'),
  '{"a": [1, "two", null], "b.c": false, "/": 1}',
  '{"a": {"b": "\\u00e9\\n\\u001f\\ud83d\\ude00"}, "b": null, "0": 1e-7}',
  ' [ {"a": 1, "b": [2]}, {"a": {"a": 9007199254740993}} ] ',
  '{"b": {"b": 1}, "a": 2}',
];

/** A placeholder in a template stands for one of these pools. */
export const pools: Record<string, Pool[]> = {
  json: ['VARCHAR', 'JSON'].map((type) => ({ type, values: documents })),
  jsonOnly: pool('JSON', [...documents, ...words('[] [1,2] [1.5,null] ["7"] {"a":2} {"a":null} "2024-01-02" "12" 0')]),
  jsonText: texts([...documents, ...words('{ [1,] [,] {"a"} 01 1. -  1e nan tru "\\x" "\\ud800" 1,2 [1]]')]),
  jsonPath: texts([
    ...words(
      '$ $.a $.a.b $.a[0] $.a[#-1] $.a[-2] $[0] $[1].a $[#] $."b.c" $.x.y /a /a/0 /a/b /0 /01 /~1 a b.c 0 $a $. $[x]',
    ),
    '',
  ]),
  wildPath: texts(words('$.* $[*] $.a[*] $[*].a $..a $..b $.a.* $.** $..[0] $.*[*]')),
  list: [
    ...pool('INTEGER[]', words('[] [1] [NULL] [3,1,2] [2,NULL,2,1] [1,1] [-5,7,0,3,3]')),
    ...pool('VARCHAR[]', words('[] [a] [b,NULL,a,b] [é,z,A] [NULL,NULL]')),
    ...pool('DOUBLE[]', words('[] [nan,1.5,nan] [0.0,inf,-1] [1.5,NULL]')),
    ...pool('INTEGER[][]', words('[] [[]] [[2],[1,NULL],NULL,[2]] [[1],[1,2]]')),
    ...pool('STRUCT(a INTEGER, b VARCHAR)[]', words('[] [{a:1,b:x},{a:2,b:NULL}] [{a:1,b:y},NULL,{a:1,b:y}]')),
  ],
  integers: pool('INTEGER[]', words('[] [1] [NULL] [3,1,2] [2,NULL,2,1] [0,-1,7]')),
  point: pool('DOUBLE[]', words('[1,2,3] [0.5,-1,2] [0,0,0] [3,0,4] [1,2] [1,NULL,3]')),
  map: pool('MAP(INTEGER, VARCHAR)', words('{} {1=a} {2=b,1=NULL} {3=a,0=c,7=a}')),
  signed,
  integer: [...signed, ...unsigned],
  int: [signed[2]],
  bigint: [signed[3]],
  decimal,
  double,
  floating: [...double, ...float],
  tame: pool('DOUBLE', tame),
  exact: [...signed, ...unsigned, ...decimal],
  number: [...signed, ...unsigned, ...decimal, ...double, ...float],
  small: counts('INTEGER', '-20 -5 -3 -2 -1 0 1 2 3 5 12 16 17 31 40'),
  digits: counts('INTEGER', '-3 -1 0 1 2 5'),
  boolean,
  date,
  timestamp,
  instant,
  time,
  interval,
  shortInterval: pool('INTERVAL', shortIntervals),
  calendar: [...date, ...timestamp, ...instant],
  recent: [...pool('DATE', days), ...pool('TIMESTAMP', at(days)), ...pool('TIMESTAMPTZ', at(days))],
  width: pool('INTERVAL', [
    '15 minutes',
    '7 hours',
    '1 day',
    '2 weeks',
    '1 month',
    '5 months',
    '1 year',
    '0 s',
    '-1 day',
    '1 month 1 day',
  ]),
  blob,
  uuid,
  text,
  any: [
    ...signed,
    ...decimal,
    ...double,
    ...boolean,
    ...date,
    ...timestamp,
    ...instant,
    ...time,
    ...interval,
    ...blob,
    ...uuid,
    ...text,
  ],
  piece: texts(['', 'a', 'b', 'ab', ',', ' ', 'l', 'é', 'o', 'c', '😀', 'aa', 'dog', 'ö d']),
  like: texts([
    '',
    '%',
    '_',
    '%%',
    'a',
    'a%',
    '%c',
    '%b%',
    'a%c',
    'a%a%a',
    '_b',
    '%o_',
    'h_llo%',
    '%L%O%',
    '%É%',
    '%\\%%',
    '%\\_',
    'a\\\\b',
    '%the%dog',
    '%_%_%_',
    'ab%ab',
  ]),
  glob: texts(['*', '?', 'a*', '*[b-d]', '[!a]*', 'a?c', '*\\**', '[', '*o*o*', 'a[b', '*[]c]']),
  regexp: texts([
    '',
    'a',
    'b*',
    '^a',
    'c$',
    '(a)(b)?',
    '[a-z]+',
    '\\w+ (\\w+)',
    '.',
    'a.b',
    '(?i)HELLO',
    '\\pL{2}',
    '(a|b)+c',
    '\\s+',
    '(',
    '\\b',
  ]),
  options: texts(['', 'i', 's', 'l', 'ic']),
  replacement: texts(['', '-', '<\\0>', '\\1\\1', 'é\\\\']),
  path: texts(['', '/', 'a', '/a', 'a/', '/a/b.c.d', 'a\\b/c.txt', 'x/.hidden']),
  zone: texts(
    words('UTC America/Los_Angeles Asia/Kolkata Europe/London Australia/Lord_Howe america/sao_paulo Nowhere/Land'),
  ),
  part: texts(
    words(
      'millennium century decade years quarter month week day hour minute second ms us dow isodow doy isoyear yearweek era epoch julian timezone timezone_hour timezone_minute',
    ),
  ),
  unit: texts(words('millennium century decade year quarter month week day hour minute second ms us isoyear')),
  dateFormat: texts([
    '%Y-%m-%d',
    '%c',
    '%x %X.%f',
    '%a %A %b %B %h',
    '%-d/%-m/%y %-I:%M %p',
    '%j %-j %U %W %V %G %w %u',
    '%H%%%S.%g %n',
    '%z',
    '%q',
    '',
  ]),
  numeral: texts([
    ...words(
      '0 -0 +7 007 127 128 -129 1.5 -2.5 .5 5. 0.049 1e2 1E-2 1.25e1 1e40 1_000 1__0 _1 0x1F 0b101 2147483648 9223372036854775808 99.95 1e . - abc 1,5 inf -Infinity NaN t FALSE yes',
    ),
    ...[
      '',
      ' 12 ',
      '1 2',
      '170141183460469231731687303715884105727',
      '0.000000000000000000000000000000000000000000001',
    ],
  ]),
  dateText: texts([
    ...words(
      '2024-02-29 2023-02-29 2024-1-2 2024/01/02 2024-01/02 20240102 24-01-02 2024-13-01 epoch Infinity -infinity 10:11 10:11:12.5 24:00:00 24:00:01 10:61 x',
    ),
    ...[
      '',
      ' 2024-01-02 ',
      '2024-01-02T03:04:05Z',
      '2024-01-02 03:04',
      '2024-01-02 03:04:05.1234567',
      '2024-01-02 03:04:05+05:30',
      '2024-01-02 03:04:05-08',
      '2024-01-02 03:04:05 UTC',
      '0044-03-15 (BC)',
    ],
  ]),
  intervalText: texts([
    ...shortIntervals,
    '',
    '5',
    '1.5 years',
    '1.5 weeks',
    '-0.25 days',
    '1.75 quarters',
    '2h30m',
    '3 days ago',
    '100:00:01',
    '1 fortnight',
    '@ 1 min',
    '3000000000 days',
  ]),
};
