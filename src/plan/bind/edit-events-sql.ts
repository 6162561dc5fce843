/** The query behind `edit_events`. It reads the parameters $count and $seed, and $since and $until in milliseconds. */

const list = (items: readonly string[]): string => `[${items.map((item) => `'${item}'`).join(', ')}]`;
const words = (text: string): string[] => text.split(/,\s*/);

/** One of the items, by a number from 0 to below 1. */
const pick = (items: readonly string[], share: string): string =>
  `${list(items)}[1 + floor(${items.length} * ${share})::INTEGER]`;

/** Each name as many times as its weight. */
const weighted = (weights: Readonly<Record<string, number>>): string[] =>
  Object.entries(weights).flatMap(([name, weight]) => Array<string>(weight).fill(name));

const NAMESPACES = weighted({ article: 32, talk: 3, user: 2, category: 1, file: 1, template: 1 });

/** Each language's weight, and the countries where most of its writers are. */
const LANGUAGES: Readonly<Record<string, readonly [weight: number, countries: string]>> = {
  en: [15, 'United States, United Kingdom, India, Canada'],
  de: [5, 'Germany, Germany, Austria, Switzerland'],
  fr: [4, 'France, France, Belgium, Canada'],
  es: [4, 'Spain, Mexico, Argentina, Colombia'],
  ja: [3, 'Japan, Japan, Japan, United States'],
  it: [2, 'Italy, Italy, Italy, Switzerland'],
  pt: [2, 'Brazil, Brazil, Portugal, Angola'],
  zh: [2, 'Taiwan, China, Singapore, Malaysia'],
  pl: [1, 'Poland, Poland, Poland, Ireland'],
  nl: [1, 'Netherlands, Netherlands, Belgium, Suriname'],
  sv: [1, 'Sweden, Sweden, Finland, Norway'],
};
const slots = Object.entries(LANGUAGES).flatMap(([code, [weight, countries]]) =>
  Array.from({ length: weight }, () => ({ code, countries: words(countries) })),
);

const PLACES = words(`Iceland, Japan, Kenya, Peru, Scotland, Lisbon, Mumbai, Canada, Norway, Sicily, Mongolia, Cairo,
  Brazil, Vienna, Ghana, Alaska, Nepal, Seoul, Chile, Tasmania, Morocco, Kyoto, Finland, Havana, Vietnam, Quebec,
  Madagascar, Prague, Bolivia, Wales, Istanbul, Namibia, Estonia, Java, Oman, Patagonia, Malta, Lagos, Bhutan, Fiji,
  Crete, Uruguay, Bavaria, Senegal, Greenland, Sydney, Georgia`);
const TOPICS = words(`History of, Elections in, Football in, Climate of, Music of, Rail transport in, Cuisine of,
  Economy of, Birds of, Cinema of, Earthquakes in, Education in, Languages of, Architecture of, Rivers of, Cycling in,
  Tourism in, Literature of, Energy in, Bridges of, Festivals in, Geology of, Chess in, Museums in, Floods in,
  Agriculture in, Lighthouses of, Theatre in, Maps of, Astronomy in, Mammals of, Radio in`);
/** The two lengths share no factor, so each rank below their product is a title of its own. */
const TITLE_COUNT = PLACES.length * TOPICS.length;
const PAGE_COUNT = 4 * TITLE_COUNT;
const ERAS = ['', ' (overview)', ' (timeline)', ' (bibliography)'];

const RADIANS_PER_MILLI = (2 * Math.PI) / 86_400_000;
/** How far the daily rhythm moves an event. Below half a radian, events keep their order. */
const SWING_MILLIS = 0.35 / RADIANS_PER_MILLI;
const swing = (millis: string): string => `${SWING_MILLIS}::DOUBLE * sin(${millis} * ${RADIANS_PER_MILLI}::DOUBLE - 1)`;

/** In one of twelve spells of this length, a single page takes a share of the edits. */
const SPELL_MILLIS = 2 * 3_600_000;

const DRAWS = ['time', 'space', 'tongue', 'title', 'burst', 'author', 'kind', 'place', 'note', 'size'];
const uniform = (name: string, salt: number): string =>
  `(stable_hash(range, $seed, ${salt}) & 1073741823) / 1073741824 AS ${name}_draw`;

export const EDIT_EVENTS = `
  WITH draws AS (SELECT range AS number, ${DRAWS.map(uniform).join(', ')} FROM range($count)),
  spread AS (SELECT *, (number + time_draw) / $count AS share FROM draws),
  timed AS (
    SELECT *, greatest($since, least($until - 1, floor(
      $since + share * ($until - $since) + ${swing('($since + share * ($until - $since))')}
        - (1 - share) * ${swing('$since')} - share * ${swing('$until')})::BIGINT)) AS millis
    FROM spread),
  spells AS (SELECT *, stable_hash(millis // ${SPELL_MILLIS}) & 1073741823 AS spell FROM timed),
  chosen AS (
    SELECT *,
      CASE WHEN spell % 12 = 0 AND burst_draw < 0.12 THEN spell // 12 % 40
        ELSE floor(${PAGE_COUNT} * title_draw * title_draw * title_draw)::BIGINT END AS rank,
      floor(${slots.length} * tongue_draw)::INTEGER AS slot,
      kind_draw < 0.18 AS is_robot,
      author_draw * author_draw * author_draw AS activity,
      floor(2 / (size_draw * size_draw + 0.0001) + 40 * (1 - size_draw))::INTEGER AS size
    FROM spells)
  SELECT
    epoch_ms(millis) AS __time,
    ${pick(NAMESPACES, 'space_draw')} AS namespace,
    ${list(slots.map(({ code }) => code))}[1 + slot] AS language,
    ${list(TOPICS)}[1 + rank % ${TOPICS.length}] || ' ' || ${list(PLACES)}[1 + rank % ${PLACES.length}]
      || ${list(ERAS)}[1 + rank // ${TITLE_COUNT}] AS page,
    CASE WHEN is_robot THEN 'bot_' ELSE 'user_' END
      || (1 + floor(CASE WHEN is_robot THEN 60 ELSE 20000 END * activity)::INTEGER) AS "user",
    is_robot,
    CASE WHEN kind_draw > 0.7 THEN ${list(slots.flatMap(({ countries }) => countries))}[
      1 + 4 * slot + floor(4 * place_draw * place_draw)::INTEGER] END AS country,
    CASE WHEN is_robot THEN floor(40 + 50 * note_draw) ELSE floor(160 * note_draw * note_draw * note_draw) END::INTEGER
      AS comment_length,
    CASE WHEN burst_draw < 0.8 THEN size ELSE 0 END AS added,
    CASE WHEN burst_draw < 0.8 THEN 0 ELSE 1 + size // 3 END AS deleted
  FROM chosen`;
