/** Reflections, and recommendations of them. */
import * as v from 'valibot';
import { footprintOf } from '../../broker/reflections/build';
import { expiresAt } from '../../broker/reflections/schedule';
import { isAvailable, refreshStatusOf, statusOf } from '../../broker/reflections/status';
import type { HttpResponse } from '../../broker/protocol';
import type { Dataset } from '../../catalog/dataset';
import type { Draft } from '../../catalog/draft';
import type { Reflection, ReflectionLayout } from '../../catalog/reflection';
import type { Snapshot } from '../../catalog/snapshot';
import { assert, present } from '../../core/errors';
import { newId } from '../../core/ids';
import { quoteName, quotePath } from '../../sql/names';
import { parse } from '../../sql/parser';
import { fields, flag, inert, invalid, name, only, read, readBody, text, word } from '../body';
import type { Guard } from '../guard';
import { Missing, respondEmpty, respondJson, type Api, type Call } from '../http';
import { requireDataset } from './entities';
import { describeLayout, layoutFields, layoutIn, spellLayout, suggestedLayout } from './layouts';
import { changing, guardOn, looking, tagOf } from './versions';

const latest = ({ host }: Call): Promise<Snapshot> => host.engine.catalog.latest();

/** A refresh leaves it alone. */
const versionOf = ({ id, name, layout, enabled }: Reflection): string =>
  tagOf([id, name, spellLayout(layout), enabled]);

function describe(reflection: Reflection, { host: { engine } }: Call): object {
  const { id, name, datasetId, enabled, materialization, failures } = reflection;
  const state = { snapshot: engine.catalog.snapshot, refreshing: engine.reflections.refreshing };
  const combinedStatus = statusOf(reflection, state);
  return {
    entityType: 'reflection',
    ...{ id, name, tag: versionOf(reflection), datasetId, enabled, arrowCachingEnabled: false },
    createdAt: new Date(reflection.createdAt),
    updatedAt: new Date(reflection.updatedAt),
    currentSizeBytes: footprintOf(reflection),
    totalSizeBytes: footprintOf(reflection),
    status: {
      config: combinedStatus === 'INVALID' ? 'INVALID' : 'OK',
      refresh: refreshStatusOf(reflection, state),
      availability: isAvailable(reflection, state.snapshot) ? 'AVAILABLE' : 'NONE',
      combinedStatus,
      failureCount: failures?.count ?? 0,
      lastFailureMessage: failures?.message,
      lastDataFetch: materialization && new Date(materialization.builtAt),
      // JSON has null for the date of one that never does.
      expiresAt: materialization && new Date(expiresAt(materialization, state.snapshot)),
    },
    ...describeLayout(reflection.layout),
  };
}

function requireReflection(id: string, snapshot: Snapshot): Reflection {
  const reflection = snapshot.reflections.get(id);
  if (!reflection || reflection.external) throw new Missing(`There is no reflection with the id "${id}".`);
  return reflection;
}

const respondWith = async (call: Call, id: string): Promise<HttpResponse> =>
  respondJson(describe(requireReflection(id, await latest(call)), call));

async function respondAll(call: Call, datasetId?: string): Promise<HttpResponse> {
  const snapshot = await latest(call);
  if (datasetId) requireDataset(datasetId, snapshot);
  const found = [...snapshot.reflections.values()].filter(
    (each) => !each.external && each.datasetId === (datasetId ?? each.datasetId),
  );
  return respondJson({ data: found.map((reflection) => describe(reflection, call)) });
}

const definition = {
  ...layoutFields,
  name,
  datasetId: name,
  enabled: flag(true),
  arrowCachingEnabled: only(false),
  entityType: v.optional(v.literal('reflection')),
  ...inert('id tag createdAt updatedAt currentSizeBytes totalSizeBytes status'),
};

const [creation, update] = [fields(definition), fields({ ...definition, tag: text })];

async function layoutFor(
  spec: v.InferOutput<typeof creation>,
  dataset: Dataset,
  call: Call,
): Promise<ReflectionLayout> {
  return layoutIn(spec, await looking(call, (session) => session.columns(`FROM ${quotePath(dataset.path)}`)));
}

const alter = ({ path }: Dataset, action: string): string => `ALTER DATASET ${quotePath(path)} ${action}`;

/** Builds a reflection, which then has these fields in place of its own. With an id in use, it takes that one's place. */
function build(
  call: Call,
  dataset: Dataset,
  layout: ReflectionLayout,
  given: Pick<Reflection, 'id' | 'name' | 'enabled'>,
  guard?: Guard,
): Promise<void> {
  const old = call.host.engine.catalog.snapshot.reflections.get(given.id);
  const verb = old?.name.toLowerCase() === given.name.toLowerCase() ? 'CREATE OR REPLACE' : 'CREATE';
  function amend(draft: Draft): void {
    const made = [...draft.reflections.values()].find((each) => each && !draft.snapshot.reflections.has(each.id));
    if (!made) return;
    draft.reflections.delete(made.id);
    draft.putReflection({ ...made, ...given, createdAt: (old ?? made).createdAt });
  }
  const statement = alter(
    dataset,
    `${verb} ${layout.type} REFLECTION ${quoteName(given.name)} USING ${spellLayout(layout)}`,
  );
  return changing(call, [statement], guard, amend);
}

async function create(call: Call): Promise<HttpResponse> {
  const spec = readBody(creation, call);
  const dataset = (await latest(call)).datasets.get(spec.datasetId);
  if (!dataset) throw invalid('The field "datasetId" names no dataset.');
  const id = newId();
  await build(call, dataset, await layoutFor(spec, dataset, call), { id, name: spec.name, enabled: spec.enabled });
  return respondWith(call, id);
}

const guardOf = (id: string, tag: string): Guard =>
  guardOn('tag', tag, ({ reflections }) => {
    const reflection = reflections.get(id);
    return reflection && versionOf(reflection);
  });

async function anchored(call: Call): Promise<{ readonly old: Reflection; readonly dataset: Dataset }> {
  const snapshot = await latest(call);
  const old = requireReflection(call.parts[0], snapshot);
  return { old, dataset: present(snapshot.datasets.get(old.datasetId), "a reflection's dataset") };
}

async function change(call: Call): Promise<HttpResponse> {
  const { old, dataset } = await anchored(call);
  const spec = readBody(update, call);
  if (spec.datasetId !== old.datasetId) throw invalid('The field "datasetId" cannot change.');
  const [{ id }, { name, enabled }] = [old, spec];
  const layout = await layoutFor(spec, dataset, call);
  if (spellLayout(layout) !== spellLayout(old.layout))
    await build(call, dataset, layout, { id, name, enabled }, guardOf(id, spec.tag));
  else {
    const actions = [
      name === old.name ? [] : `RENAME REFLECTION ${quoteName(old.name)} TO ${quoteName(name)}`,
      enabled === old.enabled ? [] : `${enabled ? 'ENABLE' : 'DISABLE'} REFLECTION ${quoteName(name)}`,
    ];
    await changing(
      call,
      actions.flat().map((action) => alter(dataset, action)),
      guardOf(id, spec.tag),
    );
  }
  return respondWith(call, id);
}

async function remove(call: Call): Promise<HttpResponse> {
  const { old, dataset } = await anchored(call);
  await changing(
    call,
    [alter(dataset, `DROP REFLECTION ${quoteName(old.name)}`)],
    guardOf(old.id, call.search.get('tag') ?? versionOf(old)),
  );
  return respondEmpty();
}

const recommend = (call: Call): Promise<HttpResponse> =>
  looking(call, async (session) => {
    const [id, asked = 'ALL'] = call.parts;
    const { type } = read(fields({ type: word('RAW', 'AGG', 'ALL') }), { type: asked });
    const dataset = requireDataset(id, session.scope.snapshot);
    const layouts = (await session.values(`SUGGEST REFLECTIONS FOR ${quotePath(dataset.path)}`)).map((row) => {
      const [statement] = parse(row.at(-1) as string);
      const written =
        statement.kind === 'alter' && statement.action.kind === 'createReflection' && statement.action.definition;
      assert(written && written.kind !== 'external', 'a suggestion that creates a reflection');
      return suggestedLayout(written);
    });
    const wanted = layouts.filter((layout) => type === 'ALL' || layout.type.startsWith(type.toLowerCase()));
    return respondJson({
      data: wanted.map((layout) => ({
        entityType: 'reflection',
        datasetId: id,
        enabled: true,
        ...describeLayout(layout),
      })),
    });
  });

export const reflectionRoutes: Api['routes'] = {
  'GET /reflection': (call) => respondAll(call),
  'POST /reflection': create,
  'GET /reflection/:id': (call) => respondWith(call, call.parts[0]),
  'PUT /reflection/:id': change,
  'DELETE /reflection/:id': remove,
  'GET /dataset/:id/reflection': (call) => respondAll(call, call.parts[0]),
  'POST /dataset/:id/reflection/recommendation': recommend,
  'POST /dataset/:id/reflection/recommendation/:type': recommend,
};
