/** `wanted`, or the first of `wanted_2`, `wanted_3` and so on that is not taken. */
export function freeName(wanted: string, taken: readonly string[]): string {
  const isTaken = (name: string): boolean => taken.some((other) => other.toLowerCase() === name.toLowerCase());
  let name = wanted;
  for (let suffix = 2; isTaken(name); suffix++) name = `${wanted}_${suffix}`;
  return name;
}

/** A dataset's name for a file's, made easy to type: `Sales (Q1).csv.gz` becomes `sales_q1`. */
export function nameForFile(fileName: string): string {
  const stem = fileName.replace(/(\.(snappy|zstd))?\.\w+?(\.gz)?$/i, '').normalize();
  return (stem.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['data']).join('_');
}

/** The last part of a URL's path, with the characters that it escapes spelt out. */
export function fileNameIn(url: string): string {
  const part = url.replace(/\/*([?#].*)?$/, '').replace(/.*\//, '');
  // Unlike decodeURIComponent, this leaves a stray percent sign alone.
  return new URLSearchParams(`name=${part.replace(/[&+]/g, encodeURIComponent)}`).get('name') ?? part;
}
