<script lang="ts">
  import type { HostForm } from './host-form';

  let { form = $bindable(), bucket }: { form: HostForm; bucket: boolean } = $props();
  const plain = { autocomplete: 'off', autocapitalize: 'off', spellcheck: false } as const;
</script>

{#if bucket}
  <label class="field">
    Endpoint <input type="text" placeholder="Empty for AWS" {...plain} bind:value={form.endpoint} />
  </label>
  <label class="field">Region <input type="text" placeholder="us-east-1" {...plain} bind:value={form.region} /></label>
  <label class="field">Access key ID <input type="text" {...plain} bind:value={form.accessKeyId} /></label>
  <label class="field">Secret key <input type="password" {...plain} bind:value={form.secretAccessKey} /></label>
  <label class="field">Session token <input type="password" {...plain} bind:value={form.sessionToken} /></label>
{/if}
<label class="field">
  Headers
  <textarea class="code" rows="2" placeholder="Authorization: Bearer …" {...plain} bind:value={form.headers}></textarea>
</label>
<label class="tick">
  <input type="checkbox" bind:checked={form.storeKeys} />Store the keys and headers in this browser
</label>
<p class="detail">
  {form.storeKeys ? 'Anyone who uses this browser profile can read them.' : 'They are forgotten when the page closes.'}
</p>
<label class="tick">
  <input type="checkbox" bind:checked={form.immutable} />The files never change, so do not check them
</label>
