/** A file that is served beside the page. */
export interface SampleFile {
  readonly name: string;
  readonly file: string;
  readonly description: string;
  readonly credit: string;
  readonly creditUrl: string;
}

export const FLIGHTS: SampleFile = {
  name: 'flights',
  file: 'flights-3m.parquet',
  description: '3 million US flights of 2001',
  credit: 'U.S. Bureau of Transportation Statistics',
  creditUrl: 'https://www.transtats.bts.gov/',
};

export const AIRPORTS: SampleFile = {
  name: 'airports',
  file: 'airports.csv',
  description: 'US airports and where they lie',
  credit: 'Federal Aviation Administration',
  creditUrl: 'https://www.faa.gov/air_traffic/flight_info/aeronav/aero_data/NASR_Subscription/',
};

export const EARTHQUAKES: SampleFile = {
  name: 'earthquakes',
  file: 'earthquakes.jsonl',
  description: 'The earthquakes of one week in 2018',
  credit: 'U.S. Geological Survey',
  creditUrl: 'https://earthquake.usgs.gov/earthquakes/feed/',
};

export const sampleUrl = ({ file }: SampleFile): string => new URL(`samples/${file}`, document.baseURI).href;

export const sampleAt = (url: string | null): SampleFile | undefined =>
  [FLIGHTS, AIRPORTS, EARTHQUAKES].find((sample) => sampleUrl(sample) === url);

export const busiestAirports = (flights: string): string => `-- The busiest airports, and how late their flights are.
SELECT
  origin,
  count(*) AS departures,
  round(avg(delay), 1) AS average_delay,
  max(delay) AS worst_delay,
  sum(distance) AS miles
FROM ${flights}
GROUP BY origin
ORDER BY departures DESC
`;

export const SAMPLE_QUERY = busiestAirports(FLIGHTS.name);
