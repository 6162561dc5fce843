import * as v from 'valibot';
import { count, fields, invalid, list, name, only, shape, text, word, type Reader } from '../../body';
import { arrayOf, objectWriter } from '../../json';
import type { Session } from '../../session';
import { sortKeys } from '../orderings';
import { selectFrom } from '../sources';
import { asOutput, TIME, typeNameOf } from '../terms';
import { limitOf, orderOf, select, unbucketed, type Query, type SelectionFields } from './query';

const direction = word('none', 'ascending', 'descending');

export const scan = (selecting: SelectionFields): Reader<Query> =>
  shape(
    {
      ...selecting,
      columns: list(name),
      resultFormat: v.optional(v.picklist(['list', 'compactedList']), 'list'),
      batchSize: v.optional(count(1), 20_480),
      limit: v.optional(count(1)),
      offset: v.optional(count()),
      order: v.optional(direction, 'none'),
      orderBy: list(fields({ columnName: name, order: word('ascending', 'descending') })),
      ...unbucketed,
      legacy: only(false),
      columnTypes: list(text),
    },
    (spec): Query => {
      async function translate(session: Session) {
        const selection = await select(spec, session);
        const all = [...selection.columns.keys(), ...spec.virtualColumns.map(({ name }) => name)];
        const names = [...new Set(spec.columns.length > 0 ? spec.columns : all)];
        const values = names.map((name) => asOutput(selection.lookup(name)));
        const odd = spec.columnTypes.findIndex(
          (type, i) => !values[i] || (values[i].kind !== 'null' && type !== typeNameOf(values[i])),
        );
        if (odd >= 0)
          throw invalid(`The field "columnTypes[${odd}]" is not that column's type. Convert it in a virtual column.`);
        const sorted =
          spec.orderBy.length > 0 || spec.order === 'none' ? spec.orderBy : [{ columnName: TIME, order: spec.order }];
        // A constant in ORDER BY would stand for a column of the result.
        const keys = sorted
          .map(({ columnName, order }) => ({ value: selection.lookup(columnName), order }))
          .filter(({ value }) => value.kind !== 'null' && value.constant === undefined)
          .flatMap(({ value, order }) => sortKeys(value, undefined, order === 'descending'));
        const sql =
          selectFrom(
            selection,
            values.map((value) => value.sql),
          ) +
          orderOf(keys) +
          limitOf(spec.limit, spec.offset);
        return { sql, names, values };
      }

      return {
        context: spec.context,
        relation: translate,
        async answer(session) {
          const { sql, names, values } = await translate(session);
          const write = spec.resultFormat === 'list' ? objectWriter(names) : arrayOf;
          const events = await session.written(await session.run(sql), write);
          const signature = JSON.stringify(names.map((name, index) => ({ name, type: typeNameOf(values[index]) })));
          return Array.from({ length: Math.ceil(events.length / spec.batchSize) }, (_, index) => {
            const batch = arrayOf(events.slice(index * spec.batchSize, (index + 1) * spec.batchSize));
            return `{"segmentId":null,"columns":${JSON.stringify(names)},"events":${batch},"rowSignature":${signature}}`;
          });
        },
      };
    },
  );
