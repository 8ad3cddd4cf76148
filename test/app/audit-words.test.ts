import { expect, test } from "vitest";
import { OPERATIONS } from "#server/operations/perform.ts";
import { detailNames } from "../../app/(app)/settings/audit/details.ts";

/** It passes for any input: a text, a web address, or an object with more inside. */
const ANYTHING = "https://example.org";
const isList = ({ def }) => def.type === "array" || (def.innerType && isList(def.innerType));

test("every detail that an operation puts into the audit log has a name", () => {
  const details = [...OPERATIONS.values()].flatMap(({ input, audit }) => {
    const given = Object.entries((input.in ?? input).shape ?? {}).map(([key, field]) => [
      key,
      isList(field) ? [ANYTHING] : ANYTHING,
    ]);
    return Object.keys(audit?.(Object.fromEntries(given), {}) ?? {});
  });
  // A change to a mailbox lists the settings that it touched.
  const settings = Object.keys(OPERATIONS.get("updateMailbox").input.shape.settings.shape);
  expect(details).toContain("mailboxId");
  expect([...new Set([...details, ...settings])].filter((name) => !detailNames.en[name])).toEqual([]);
});
