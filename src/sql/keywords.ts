const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** Words that name nothing unless they are quoted, or follow a dot or AS. */
export const reservedWords = words(`
  all analyse analyze and any array as asc asymmetric both case cast check collate column constraint create default
  deferrable desc describe distinct do else end except false fetch for foreign from group having in initially intersect
  into lateral leading limit not null offset on only or order pivot pivot_longer pivot_wider placing primary qualify
  references returning select show some summarize symmetric table then to trailing true union unique unpivot using
  variadic when where window with`);

/** Words that may name a function, but that would go on with the query where an alias could stand. */
export const operatorWords = words(`
  anti asof at between by cross full glob ilike inner is isnull join left like natural notnull outer overlaps positional
  right semi similar tablesample`);

/** Words that are names, except before a parenthesis or a string. */
export const contextualWords = words(`
  coalesce columns exists extract grouping interval nullif overlay position row substring trim try_cast values`);

/** What a misspelt word is compared with. */
export const suggestedWords = words(`
  select from where group order having limit offset union except intersect join inner left right full cross natural
  outer using distinct between like ilike case when then else end over partition window qualify filter values insert
  update delete create drop alter table view explain describe summarize show with recursive into exclude replace desc
  nulls reflection and not null`);

/** Whether `key`, in lower case, can be a name or an alias without quotes. */
export const isFreeWord = (key: string): boolean => !reservedWords.has(key) && !operatorWords.has(key);
