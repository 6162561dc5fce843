<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import { quoteName, quoteString } from '../../sql/names';
  import { Activity } from '../activity.svelte';
  import { freeName } from '../names';
  import { HELD } from '../results/whole';
  import { spelledOut } from './conversion';
  import type { Curation, Plan } from './curation.svelte';
  import { derive, type Made } from './edits';
  import { isSteady } from './expressions';
  import { settle, type Transform, type Values } from './inputs';
  import StepDialog from './StepDialog.svelte';

  const props: { curation: Curation; column: number; transform: Transform; onclose: () => void } = $props();
  const { curation, column, transform, onclose } = untrack(() => props);
  const { name, type } = curation.whole.fields[column];
  const id = $props.id();
  const source = `(SELECT #${column + 1} AS x FROM ${HELD})`;

  const SAMPLED_ROWS = 20_000;
  /** Each value once, in the order in which they come. */
  const distinct = `(SELECT x, row_number() OVER () AS place FROM (FROM ${source} LIMIT ${SAMPLED_ROWS})) GROUP BY x ORDER BY min(place)`;

  let given = $state.raw<Values>({});
  /** Formats that fit the values equally well, until the user has chosen. */
  let rivals = $state.raw<readonly string[]>([]);
  let keep = $state(transform.suffix !== undefined);
  let typedName = $state<string>();
  const settled = (values: Values): ReturnType<typeof settle> =>
    settle((before) => transform.inputs(type, before), values);
  const { inputs, values } = $derived(settled(given));
  const newName = $derived(
    typedName ?? freeName(`${name}_${transform.suffix?.(values, type) ?? 'new'}`, curation.names),
  );

  function make(x: string): Made[] {
    const sql = transform.write(x, values, type);
    if (typeof sql === 'string') return [{ name: keep ? newName.trim() : name, sql }];
    const taken = curation.names;
    return sql.map((part, index) => ({
      name: taken[taken.push(freeName(`${keep && typedName ? typedName.trim() : name}_${index + 1}`, taken)) - 1],
      sql: part,
    }));
  }

  function plan(): Plan | string {
    if (guessing.running) return 'Looking at the values…';
    if (rivals.length > 0) return 'These values can be read in more than one way. Choose their format.';
    const made = make('x');
    const after = made.map((one) => `${one.sql} AS ${quoteName(one.name === name ? `${name} (new)` : one.name)}`);
    const [{ sql }] = made;
    const counts = `count(*) FILTER (WHERE x IS NOT NULL AND ${sql} IS NULL) AS lost, count(x) AS total`;
    return {
      label: `${transform.label}: ${name}`,
      edit: derive(column, make, keep),
      column,
      preview: `SELECT x AS ${quoteName(name)}, ${after.join(', ')} FROM (SELECT x FROM ${distinct})`,
      remark:
        made.length === 1 && isSteady(sql)
          ? `SELECT CASE WHEN lost > 0 THEN format('{:,} of {:,} values become NULL.', lost, total) END AS remark FROM (SELECT ${counts} FROM ${source})`
          : undefined,
    };
  }

  const guessing = new Activity();
  async function guess(signal: AbortSignal): Promise<void> {
    const guesses = transform.guesses?.(type) ?? [];
    if (guesses.length === 0) return;
    const counts = guesses.map(
      ({ pattern = '', ...one }) =>
        `count(${transform.write('x', settled(one).values, type)}) FILTER (WHERE regexp_matches(x, ${quoteString(pattern)}))`,
    );
    const [{ fits }] = await curation.whole.rows<{ fits: number[] }>(
      `SELECT [${counts}] AS fits FROM (SELECT DISTINCT x FROM ${source} LIMIT 1000)`,
      signal,
    );
    if (Object.keys(given).length > 0) return;
    const [best, ...tied] = guesses.filter((_, index) => fits[index] === Math.max(...fits));
    const isAmbiguous = best.format !== undefined && tied.length > 0;
    given = isAmbiguous ? { to: best.to } : best;
    if (isAmbiguous) rivals = [best, ...tied].flatMap(({ format }) => format ?? []);
  }
  onMount(() => {
    void guessing.run(({ signal }) => guess(signal));
    return () => guessing.cancel();
  });

  const set = (input: string, value: string): unknown => ([given, rivals] = [{ ...values, [input]: value }, []]);
</script>

<StepDialog title="{transform.label}: {name}" {curation} {plan} {onclose}>
  {#each inputs as { name: input, label, choices, placeholder, examples } (input)}
    <label class="field">
      {label}
      {#if choices}
        <select bind:value={() => values[input], (value) => set(input, value)}>
          {#each Object.entries(choices) as [value, text] (value)}<option {value}>{text}</option>{/each}
        </select>
      {:else}
        <input
          type="text"
          spellcheck="false"
          {placeholder}
          list={examples && id}
          bind:value={() => values[input], (value) => set(input, value)}
        />
      {/if}
    </label>
    {#if examples}<datalist {id}>
        {#each examples as value (value)}<option {value}></option>{/each}
      </datalist>{/if}
  {/each}
  {#if rivals.length > 0}
    <div class="field">
      <span>Which is it?</span>
      <div class="line">
        {#each rivals as format (format)}
          <button type="button" onclick={() => set('format', format)}>{spelledOut(format)}</button>
        {/each}
      </div>
    </div>
  {/if}
  <div class="field">
    <span></span>
    <label class="tick"><input type="checkbox" bind:checked={keep} />Keep the original column</label>
  </div>
  {#if keep}
    <label class="field">
      New name <input type="text" spellcheck="false" bind:value={() => newName, (text) => (typedName = text)} />
    </label>
  {/if}
</StepDialog>
