import { z } from "zod";
import { FAULTS } from "./faults.ts";
import { choiceOf, field } from "./form.ts";
import { LANGUAGES } from "./languages.ts";
import { patternFault } from "./pattern.ts";
import type { Phrase } from "./step.ts";

const FIELDS = {
  sender: { en: "the sender", cs: "odesílatel" },
  domain: { en: "the sender's domain", cs: "doména odesílatele" },
  recipient: { en: "a recipient", cs: "příjemce" },
  subject: { en: "the subject", cs: "předmět" },
  text: { en: "the text", cs: "text" },
  header: { en: "the header", cs: "hlavička" },
  attachment: { en: "an attachment", cs: "příloha" },
  language: { en: "the language", cs: "jazyk" },
  automated: { en: "the mail is automated", cs: "zpráva je automatická" },
  authenticated: { en: "the sender is verified", cs: "odesílatel je ověřený" },
  "first-contact": { en: "they write for the first time", cs: "píše poprvé" },
  "business-hours": { en: "it is within business hours", cs: "je pracovní doba" },
  variable: { en: "the value", cs: "hodnota" },
};

const DENIED: Partial<Record<keyof typeof FIELDS, Phrase>> = {
  automated: { en: "a person wrote the mail", cs: "zprávu psal člověk" },
  authenticated: { en: "the sender is not verified", cs: "odesílatel není ověřený" },
  "first-contact": { en: "they have written before", cs: "už dříve psal" },
  "business-hours": { en: "it is outside business hours", cs: "je mimo pracovní dobu" },
};

const COMPARING = {
  contains: { en: "contains", cs: "obsahuje" },
  "does-not-contain": { en: "does not contain", cs: "neobsahuje" },
  is: { en: "is", cs: "je" },
  "is-not": { en: "is not", cs: "není" },
  "starts-with": { en: "starts with", cs: "začíná na" },
  "ends-with": { en: "ends with", cs: "končí na" },
  matches: { en: "matches the pattern", cs: "odpovídá vzoru" },
  "more-than": { en: "is more than", cs: "je více než" },
  "less-than": { en: "is less than", cs: "je méně než" },
};

const TESTS = {
  ...COMPARING,
  present: { en: "is present", cs: "existuje" },
  absent: { en: "is absent", cs: "chybí" },
  yes: { en: "yes", cs: "ano" },
  no: { en: "no", cs: "ne" },
};

function testsFor(name: string): string[] {
  if (name in DENIED) return ["yes", "no"];
  if (name === "language") return ["is", "is-not"];
  const canBeNumber = name === "variable" || name === "header";
  return [...Object.keys(COMPARING).filter((test) => canBeNumber || !test.endsWith("-than")), "present", "absent"];
}

export const condition = z
  .strictObject({
    field: field(choiceOf(FIELDS), { widget: "choice", label: { en: "When", cs: "Když" }, options: FIELDS }),
    header: field(z.string().optional(), {
      widget: "text",
      label: { en: "Header", cs: "Hlavička" },
      placeholder: "X-Priority",
      showIf: { key: "field", is: ["header"] },
    }),
    variable: field(z.string().optional(), {
      widget: "variable",
      label: { en: "Value", cs: "Hodnota" },
      showIf: { key: "field", is: ["variable"] },
    }),
    test: field(choiceOf(TESTS), {
      widget: "choice",
      label: { en: "Test", cs: "Porovnání" },
      options: TESTS,
      optionsBy: { key: "field", options: Object.fromEntries(Object.keys(FIELDS).map((key) => [key, testsFor(key)])) },
    }),
    value: field(z.union([z.string(), z.number()]).default(""), {
      widget: "text",
      label: { en: "Compared with", cs: "Porovnat s" },
      help: {
        en: "Letter case and accents do not matter, except that a pattern minds accents.",
        cs: "Na velikosti písmen a diakritice nezáleží, jen vzor diakritiku rozlišuje.",
      },
      showIf: { key: "test", is: Object.keys(COMPARING) },
      options: LANGUAGES,
      choiceIf: { key: "field", is: ["language"] },
    }),
  })
  .superRefine((given, check) => {
    const fail = (key: string, message?: string) => check.addIssue({ code: "custom", path: [key], message });
    const allowed = testsFor(given.field);
    if (!allowed.includes(given.test)) fail("test", `${FAULTS.test.en}: ${allowed.join(", ")}`);
    if ((given.field === "header" || given.field === "variable") && !given[given.field]?.trim()) fail(given.field);
    if (given.test in COMPARING && String(given.value).trim() === "") fail("value");
    const fault = given.test === "matches" && patternFault(String(given.value));
    if (fault) fail("value", fault);
  });

export type Condition = z.output<typeof condition>;

export function describeCondition({ field: name, header, variable, test, value }: Condition, language: keyof Phrase) {
  if (test === "yes" || test === "no") return ((test === "no" && DENIED[name]) || FIELDS[name])[language];
  const subject = name === "variable" ? variable : `${FIELDS[name][language]}${name === "header" ? ` ${header}` : ""}`;
  const named = name === "language" ? LANGUAGES[value]?.[language] : undefined;
  const quoted = language === "cs" ? `„${value}“` : `“${value}”`;
  return `${subject} ${TESTS[test][language]}${test in COMPARING ? ` ${named ?? quoted}` : ""}`;
}
