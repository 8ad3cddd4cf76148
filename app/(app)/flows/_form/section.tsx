import type { ReactNode } from "react";
import { usePhrase } from "@/app/_i18n/index.ts";
import type { ControlProps } from "./context.ts";
import { useSettingError } from "./context.ts";

export function Section({ field, path, children }: ControlProps & { children: ReactNode }) {
  const phrase = usePhrase();
  // The items of a list or a map show their own errors.
  const error = useSettingError(path, !field.fields && !field.item);
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1.5 font-medium text-sm">{phrase(field.label)}</legend>
      {field.help && <p className="-mt-1 text-muted text-xs">{phrase(field.help)}</p>}
      {children}
      {error && <p className="text-danger text-xs">{error}</p>}
    </fieldset>
  );
}
