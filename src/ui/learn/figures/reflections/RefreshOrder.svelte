<!-- @component Each reflection's last build, in the order in which they ran, with what it was built from. -->
<script lang="ts">
  import { formatCount } from '../../../figures';
  import Bar from '../Bar.svelte';
  import Drawn from '../Drawn.svelte';
  import { Drawing, type FigureProps } from '../figure.svelte';

  interface Build {
    readonly name: string;
    readonly input_records: number;
    readonly output_records: number;
    readonly parents: readonly string[] | null;
    readonly tables: readonly string[];
  }

  const { workspace }: FigureProps = $props();
  const BUILDS = `SELECT reflection_name AS name, input_records, output_records, parents, tables
    FROM sys.reflections JOIN sys.refreshes USING (reflection_id) JOIN (
      SELECT reflection_id,
        list(dependency_path) FILTER (dependency_type = 'REFLECTION') AS parents,
        list(dependency_path) FILTER (dependency_type <> 'REFLECTION') AS tables
      FROM sys.dependencies GROUP BY ALL
    ) USING (reflection_id)
    QUALIFY row_number() OVER (PARTITION BY reflection_id ORDER BY job_end DESC) = 1
    ORDER BY job_start, job_end`;

  const drawing = new Drawing(
    () => workspace,
    (db, signal) => db.rows<Build>(BUILDS, { signal }),
  );
</script>

<Drawn {drawing}>
  {#snippet children(builds)}
    {const scale = $derived(Math.max(...builds.map(({ input_records }) => input_records)))}
    <ol>
      {#each builds as { name, input_records: read, output_records: written, parents, tables }, index (index)}
        <li>
          <span class="number">{index + 1}</span>
          <div>
            <p>
              <strong>{name}</strong> from
              {#each parents ?? tables ?? [] as source, at (at)}
                <span class={['badge', { good: parents }]}>{source}</span>
              {/each}
            </p>
            <Bar label="Read" parts={[{ size: read, color: 'var(--edge)' }]} {scale} text={formatCount(read, 'row')} />
            <Bar label="Wrote" parts={[{ size: written }]} {scale} text={formatCount(written, 'row')} />
          </div>
        </li>
      {:else}
        <li class="detail">No reflection has been built.</li>
      {/each}
    </ol>
  {/snippet}
</Drawn>

<style>
  ol {
    padding: 0;
  }
  li {
    display: flex;
    gap: 12px;

    &:not(:last-child) {
      padding-bottom: 14px;
      background: linear-gradient(var(--line) 0 0) 11px 0 / 2px 100% no-repeat;
    }
  }
  .number {
    flex: none;
    width: 24px;
    height: 24px;
    border-radius: 50%;
    background: var(--accent);
    color: var(--on-accent);
    font-weight: 700;
    line-height: 24px;
    text-align: center;
  }
  div {
    --label: 44px;
    display: grid;
    flex: 1;
    gap: 3px;
    min-width: 0;
  }
  p {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 5px;
    min-height: 24px;
  }
</style>
