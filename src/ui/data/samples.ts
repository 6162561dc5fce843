export interface Sample {
  readonly name: string;
  readonly file: string;
  readonly description: string;
  readonly credit: string;
  readonly creditUrl: string;
}

export const FLIGHTS: Sample = {
  name: 'flights',
  file: 'flights-3m.parquet',
  description: '3 million US flights of 2001',
  credit: 'U.S. Bureau of Transportation Statistics',
  creditUrl: 'https://www.transtats.bts.gov/',
};

export const SAMPLES: readonly Sample[] = [
  FLIGHTS,
  {
    name: 'airports',
    file: 'airports.csv',
    description: 'US airports and where they lie',
    credit: 'Federal Aviation Administration',
    creditUrl: 'https://www.faa.gov/air_traffic/flight_info/aeronav/aero_data/NASR_Subscription/',
  },
];

export const sampleUrl = ({ file }: Sample): string => new URL(`samples/${file}`, document.baseURI).href;

export const SAMPLE_QUERY = `-- The busiest airports, and how late their flights are.
-- Then switch on a reflection for flights, and try again.
SELECT
  origin,
  count(*) AS departures,
  round(avg(delay), 1) AS average_delay,
  max(delay) AS worst_delay,
  sum(distance) AS miles
FROM flights
GROUP BY origin
ORDER BY departures DESC
`;
