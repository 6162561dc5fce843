<!-- @component A choice among plain values of any type, with its label beside it unless it is bare. -->
<script lang="ts" generics="Value">
  interface Props {
    label: string;
    choices: readonly (readonly [value: Value, text: string])[];
    value: Value;
    onchange: (value: Value) => void;
    bare?: boolean;
  }

  const { label, choices, value, onchange, bare = false }: Props = $props();
  const id = $props.id();
  const chosen = $derived(choices.findIndex(([choice]) => JSON.stringify(choice) === JSON.stringify(value)));
</script>

{#snippet select()}
  <select {id} aria-label={bare ? label : undefined} bind:value={() => chosen, (index) => onchange(choices[index][0])}>
    {#each choices as [, text], index (index)}<option value={index}>{text}</option>{/each}
  </select>
{/snippet}

{#if bare}
  {@render select()}
{:else}
  <div class="field"><label for={id}>{label}</label>{@render select()}</div>
{/if}
