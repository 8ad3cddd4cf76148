import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { flowVersions } from "#core/runs/schema.ts";
import { flowOf, startApp } from "../support/app.ts";

test("holidays are kept only for a place that is known, and closed days only in their order", async () => {
  const app = await startApp();
  const save = (more) =>
    app.call("updateMailbox", {
      id: app.mailboxId,
      settings: { businessHours: { days: [1], from: "09:00", to: "17:00", ...more } },
    });
  for (const holidays of ["UK", "DE-XX", "CZ-XX-Y"])
    await expect(save({ holidays })).rejects.toThrow(/No public holidays/);
  await expect(save({ closed: [{ from: "2027-07-23", to: "2027-07-12" }] })).rejects.toThrow(/last day/);
  await save({ holidays: "DE-BY-A" });
  const { usual, byLanguage } = await app.call("listHolidays", { timeZone: "Europe/Prague" });
  expect(usual).toBe("CZ");
  // Before a leap day, the next 365 days can miss any one date.
  expect(byLanguage.cs.coming.map(({ name }) => name).join()).toMatch(/Svátek práce|Štědrý den/);
});

test("a stored version with a comparison that cannot work still takes its other branches, but is not published anew", async () => {
  const old = { field: "variable", variable: "mail.text", test: "more-than", value: "14 days ago" };
  const branches = [
    { conditions: [{ field: "subject", test: "is", value: "Hi" }], next: "greet" },
    { conditions: [old] },
  ];
  const definition = flowOf({ check: { kind: "if", branches }, greet: { kind: "reply", template: "Hello" } });
  const app = await startApp();
  const id = app.flowId;
  await app.store.db.update(flowVersions).set({ definition }).where(eq(flowVersions.flowId, id));
  await app.restart();
  await app.receive({ subject: "Hi" });
  await app.settle();
  expect(await app.pendingDrafts()).toMatchObject([{ text: "Hello" }]);

  const base = (await app.call("getFlow", { id })).revision;
  const { revision } = await app.call("saveFlowDraft", { id, base, definition: { ...definition, name: "Renamed" } });
  await expect(app.call("publishFlow", { id, revision })).rejects.toThrow(/14 days ago/);
});
