<script lang="ts">
  import { expiryChoices, periodicChoices } from '../reflections/policy-fields';
  import type { TrinoForm } from './trino-form';

  let { form = $bindable(), isNew }: { form: TrinoForm; isNew: boolean } = $props();
  const plain = { autocomplete: 'off', autocapitalize: 'off', spellcheck: false } as const;
  const policies = [
    ['refresh', 'Refresh', periodicChoices(null)],
    ['expiry', 'Expire', expiryChoices(null)],
  ] as const;
</script>

<label class="field">Address <input type="text" placeholder="/trino/" {...plain} bind:value={form.url} /></label>
<p class="detail">A page reaches Trino through a proxy of its own, such as <code>npx lochan --trino URL</code>.</p>
<label class="field">User <input type="text" placeholder="lochan" {...plain} bind:value={form.user} /></label>
<label class="field">Password <input type="password" {...plain} bind:value={form.password} /></label>
<label class="field">Or a token <input type="password" {...plain} bind:value={form.token} /></label>
<label class="tick">
  <input type="checkbox" bind:checked={form.storeKeys} />Store the password or token in this browser
</label>
<p class="detail">
  {form.storeKeys ? 'Anyone who uses this browser profile can read it.' : 'It is forgotten when the page closes.'}
</p>
{#if isNew}
  {#each policies as [part, label, choices] (part)}
    <label class="field">
      {label}
      <select bind:value={form[part]}>
        <option value="">Choose later</option>
        {#each choices as [sql, words] (sql)}<option value={sql}>{words}</option>{/each}
      </select>
    </label>
  {/each}
  <p class="detail">Trino does not tell when a table changes, so a reflection of one needs these two choices.</p>
{/if}
