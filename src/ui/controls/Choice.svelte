<script lang="ts" generics="Value extends string">
  interface Props {
    label: string;
    /** The text for each value. */
    choices: Readonly<Record<Value, string>>;
    value: Value;
  }

  let { label, choices, value = $bindable() }: Props = $props();
  const name = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
  {#each Object.entries(choices) as [choice, text] (choice)}
    <label><input type="radio" {name} value={choice} bind:group={value} />{text}</label>
  {/each}
</div>

<style>
  div {
    display: flex;
    padding: 2px;
    border-radius: 7px;
    background: var(--hover);
  }
  label {
    position: relative;
    flex: 1;
    padding: 4px 8px;
    border-radius: var(--radius);
    color: var(--muted);
    text-align: center;
    white-space: nowrap;
  }
  label:has(:checked) {
    background: var(--surface);
    color: var(--text);
    font-weight: 600;
  }
  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }
  input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    opacity: 0;
    cursor: pointer;
  }
</style>
