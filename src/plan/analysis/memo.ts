/** Remembers a function of an immutable object and a key, for as long as the object lives. */
export function memoized<Subject extends object, Key, Result>(
  derive: (subject: Subject, key: Key) => Result,
): (subject: Subject, key: Key) => Result {
  const known = new WeakMap<Subject, Map<Key, Result>>();
  return (subject, key) => {
    let results = known.get(subject);
    if (!results) known.set(subject, (results = new Map<Key, Result>()));
    let result = results.get(key);
    if (result === undefined) results.set(key, (result = derive(subject, key)));
    return result;
  };
}
