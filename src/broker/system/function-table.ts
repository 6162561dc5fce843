import { VARCHAR } from '../../core/types';
import { addedFunctions, topics } from '../../functions/registry';
import { tableOf } from './table';

const listNames = () =>
  Object.entries({ ...topics, Application: [...addedFunctions.values()] })
    .flatMap(([topic, entries]) =>
      entries.flatMap((entry) => [entry.name, ...(entry.aliases ?? [])].map((name) => ({ name, entry, topic }))),
    )
    .filter(({ name }) => /^\w+$/.test(name));

export const functionTables = {
  'sys.functions': tableOf(listNames, {
    name: [VARCHAR, ({ name }) => name],
    kind: [VARCHAR, ({ entry }) => (entry.kind === 'macro' ? 'scalar' : entry.kind)],
    usage: [VARCHAR, ({ name, entry }) => entry.usage.replaceAll(`${entry.name}(`, `${name}(`)],
    help: [VARCHAR, ({ entry }) => entry.help],
    topic: [VARCHAR, ({ topic }) => topic],
    alias_of: [VARCHAR, ({ name, entry }) => (name === entry.name ? undefined : entry.name)],
    module: [VARCHAR, ({ entry }) => entry.module],
  }),
};
