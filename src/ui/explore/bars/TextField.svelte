<!-- @component Text that counts once the user has finished it. None is undefined. -->
<script lang="ts">
  interface Props {
    label: string;
    value?: string;
    placeholder?: string;
    onchange: (value: string | undefined) => void;
  }

  const { label, value = '', placeholder, onchange }: Props = $props();
</script>

<label class="field">
  {label}
  <input
    type="text"
    maxlength="300"
    {value}
    {placeholder}
    onchange={({ currentTarget }) => onchange(currentTarget.value.trim() || undefined)}
  />
</label>
