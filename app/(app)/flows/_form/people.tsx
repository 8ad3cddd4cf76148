import { asList } from "#engine/flow/settings.ts";
import { Checkbox, toggled } from "@/app/_ui/index.ts";
import { type ControlProps, useStepForm } from "./context.ts";
import { useMessages } from "./messages.ts";

/** Somebody who has left stays in the list, so that they can be unticked. */
export function People({ value, onChange }: ControlProps) {
  const t = useMessages();
  const people = useStepForm().resources?.people;
  if (!people) return null;
  const chosen = asList(value).map((email) => String(email).toLowerCase());
  const gone = chosen.filter((email) => !people.some((person) => person.email === email));
  return [...people, ...gone.map((email) => ({ email, name: t("gone", { name: email }) }))].map(({ email, name }) => (
    <Checkbox
      key={email}
      label={name}
      title={email}
      checked={chosen.includes(email)}
      onChange={() => onChange(toggled(chosen, email))}
    />
  ));
}
