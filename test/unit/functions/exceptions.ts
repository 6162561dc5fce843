/** Where Lochan means to differ from DuckDB, as patterns for the lines of a report. docs/sql.md lists these. */
export const deliberateDifferences: Record<string, RegExp> = {
  'a NULL gives NULL before other arguments are checked, and a part is checked before any value':
    /^(on columns, )?(regexp_|date_|time_bucket|parse_filename).*NULL AS/,
  'an infinity stays one, or gives NULL': /^(age|time_bucket|try_strptime|round)\(.*'-?(inf|infinity|nan|epoch)'/i,
  'a number that rounds to beyond its type is an error': /'2147483647\.5' AS DOUBLE\) AS INTEGER/,
  'a HUGEINT beyond 38 digits is no DECIMAL, even times zero':
    /'-?1701\d{35}' AS HUGEINT.* gives conversion.*DuckDB gives DECIMAL/,
  'a remainder that is too wide for a DECIMAL is one of doubles': / % .* gives DOUBLE,nan; DuckDB gives DOUBLE,$/,
  'the offset of a bucket moves a date as it would its midnight':
    /^time_bucket.*AS DATE\), CAST\('[^']*(hours|minutes|us|:)[^']*' AS INTERVAL\)\)/,
  'a FLOAT becomes the nearest DECIMAL': /AS FLOAT\) AS DECIMAL\((18,3|38,10)\)/,
  'a number that rounds to zero is an unsigned integer': /'-0\.\d+' AS (FLOAT|DOUBLE)\) AS U/,
  'every integer type reads hexadecimal and binary': /'0[xb]\w+' AS VARCHAR\) AS HUGEINT/,
  'space may follow a date': /' 2024-01-02 '/,
  'the first and the last date behave like others':
    /'(5881580-07-10|-5877641-06-25)'.*DuckDB gives .*Error|'-5877641-06-25' AS DATE\) [-+]/,
  'a date has the offset 0': /^(timezone_\w+\(|date_part\('timezone).*AS DATE/,
  'atanh(-1) is -inf': /^atanh\(CAST\('-1'/,
  'every digit of a double is printed': /^printf.*'1e300'/,
  'an empty format gives empty text': /^strftime.*, ''\)/,
  'make_timestamptz refuses fields that are out of range': /^make_timestamptz.* gives conversion/,
  'substring_grapheme counts as substring does': /^substring_grapheme.*CAST\('-\d+' AS INTEGER\)\) in/,
  'date_sub counts the same for TIMESTAMPTZ as for TIMESTAMP': /^date_sub.*('isoyear'|\.\d{6}').*TIMESTAMPTZ/,
  'a path with a wildcard gives a list, even a NULL one':
    /^json_\w+\(CAST\(NULL.* gives ([\w[\]]+)\[\],; DuckDB gives \1,$/,
  'a JSON number of any size is a boolean': /'\d{30}' AS JSON\) AS BOOLEAN/,
  'every JSON function takes an index for a path': /^json_exists.* AS INTEGER\)\) in/,
  'a patch never leaves its nulls in the result': /^json_merge_patch.*DuckDB gives JSON,.*"b":null/,
  'an interval is divided without rounding errors': /INTERVAL\) \/ CAST\('0\.00001'/,
};
