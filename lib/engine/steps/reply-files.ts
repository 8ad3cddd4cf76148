import { z } from "zod";
import type { Problem } from "#platform/base/errors.ts";
import { valueAt } from "#platform/base/json.ts";
import { isStoredFile } from "./change.ts";
import { secretName } from "./common.ts";
import { field } from "./form.ts";
import type { WantedFile } from "./ports.ts";
import type { Origin } from "./step.ts";
import { missingValue } from "./template.ts";
import { type Known, unclearValue, variablesOf } from "./variables.ts";

const file = z.strictObject({
  from: field(z.string().min(1), {
    widget: "variable",
    label: "Take it from",
    help: "A field that holds a PDF or a picture: its web address, or the file in base64.",
  }),
  name: field(z.string().trim().min(1).max(100).optional(), {
    widget: "text",
    label: "File name",
    placeholder: "label.pdf",
  }),
  secret: field(secretName, { widget: "secret", label: "Secret", help: "Only if its web address needs one." }),
});

export const replyFiles = field(z.array(file).max(3).default([]), {
  widget: "list",
  label: "Files from another system",
  item: { label: "File", starting: { from: "" } },
});

/** Such a field says how a file comes, and not what it is. */
const FORM_OF_FILE = /^\d+$|url|link|pdf|file|data|content|base64/i;

/** Where each file is to be had. Nothing is ever fetched from an address that a mail or a model gave. */
export function wantedFiles(
  files: z.output<typeof replyFiles>,
  known: Known,
): { wanted: WantedFile[]; origins: Origin[] } | { missing: Problem } {
  const found = { wanted: [] as WantedFile[], origins: [] as Origin[] };
  for (const { from, name, secret } of files) {
    const [variable = "", ...fields] = from.split(".");
    const { value, origin } = variablesOf(known)[variable] ?? {};
    const source = valueAt(value, fields);
    const given = isStoredFile(source) ? source : typeof source === "string" && source.trim();
    if (!given || !origin) return { missing: unclearValue(known, from.split(".")) ?? missingValue(from) };
    if (origin === "mail" || origin === "model") return { missing: untrustedFile(from) };
    found.wanted.push({
      source: given,
      name: name ?? fields.findLast((field) => !FORM_OF_FILE.test(field)) ?? variable,
      secret,
    });
    found.origins.push(origin);
  }
  return found;
}

function untrustedFile(name: string): Problem {
  return {
    code: "file-untrusted",
    message: `${name} comes from the mail or from a model, so no file was fetched from it.`,
    remedy: "Write the reply yourself. In the flow, take the file from a look-up or from a webhook's answer.",
    values: { name },
  };
}
