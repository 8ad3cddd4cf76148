import { Field, Options, Select } from "@/app/_ui/index.ts";

interface Props {
  label: string;
  value: number | null;
  among: number[];
  name(value: number): string;
  /** What null is called, if it may be chosen. */
  none?: string;
  onChange(value: number | null): void;
}

/** The usual numbers, and the stored one if the API set another. */
export function Choice({ label, value, among, name, none, onChange }: Props) {
  const options = [...new Set(value === null ? among : [...among, value])].sort((one, other) => one - other);
  return (
    <Field label={label}>
      <Select value={value ?? ""} onValue={(value) => onChange(value ? Number(value) : null)}>
        <Options of={options} label={name} />
        {none && <option value="">{none}</option>}
      </Select>
    </Field>
  );
}
