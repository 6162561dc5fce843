import type { OperatorProfile, QueryProfile } from '../profile';

const whole = (count: number, noun: string): string =>
  `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;

const time = (millis: number): string => `${millis.toFixed(1)} ms`;

function figuresOf({ rows, ownMillis, exchangeMillis, scan }: OperatorProfile, pipelines: readonly number[]): string {
  const figures = [
    whole(rows, 'row'),
    scan && `${scan.segmentsSkipped} of ${whole(scan.segments, 'segment')} skipped`,
    scan?.bytesFetched && `${whole(scan.bytesFetched, 'byte')} fetched`,
    pipelines.length && `in ${pipelines.map((index) => `P${index + 1}`).join(' and ')}`,
    ownMillis && `${time(ownMillis)} alone`,
    exchangeMillis && `${time(exchangeMillis)} exchanging`,
  ];
  return figures.filter(Boolean).join(', ');
}

/** A profile as the rows of EXPLAIN ANALYZE. */
export function analysisRows({ operators, pipelines, leaves }: QueryProfile): string[][] {
  function lines(id: number, indent: string): string[] {
    const within = [...pipelines.keys()].filter((index) => pipelines[index].operators.includes(id));
    const { description, inputs } = operators[id];
    const line = `${indent}${description}  ${figuresOf(operators[id], within)}`;
    return [line, ...inputs.flatMap((input) => lines(input, `${indent}  `))];
  }
  const timed = pipelines.map(
    (pipeline, index) =>
      `P${index + 1}: ${time(pipeline.millis)} for ${pipeline.operators.map((id) => operators[id].kind).join(' > ')}`,
  );
  const worked = leaves.map(({ spans, isCut }, index) => {
    const segments = spans.flatMap(({ segment, millis }) => (segment ? `#${segment.number} ${time(millis)}` : []));
    const busy = spans.reduce((sum, { kind, millis }) => sum + (kind === 'exchange' ? 0 : millis), 0);
    const list = segments.length ? `, segments ${segments.join(', ')}` : '';
    return `Leaf ${index + 1}: ${time(busy)} at work${list}${isCut ? ', and more' : ''}`;
  });
  return Object.entries({ operators: lines(0, ''), pipelines: timed, leaves: worked }).map(([key, list]) => [
    key,
    list.join('\n'),
  ]);
}
