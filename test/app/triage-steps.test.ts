import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { triageOutcome } from "#engine/steps/triage.ts";
import { users } from "#features/accounts/schema.ts";
import { flowOf, startApp } from "../support/app.ts";
import { colleague } from "../support/colleagues.ts";
import { runSteps } from "../support/flow-run.ts";

const from = (name, more = {}) => ({ from: `${name}@example.com`, text: `Hello from ${name}`, ...more });
const assigned = async (app) => (await app.conversations()).reverse().map(({ assigneeId }) => assigneeId);

test("tags add up, and the most pressing priority counts", async () => {
  const app = await startApp({
    flow: flowOf({
      vip: { kind: "tag", tags: ["vip"], priority: "high", next: "more" },
      more: { kind: "tag", tags: ["VIP", "shop"], priority: "low", next: "ask" },
      ask: { kind: "person" },
    }),
  });
  await app.receive(from("dana"));
  expect(await app.conversations()).toMatchObject([{ tags: ["vip", "shop"], priority: "high", place: "person" }]);
});

test("a dry run says what it would set", async () => {
  const { triage } = await runSteps({
    vip: { kind: "tag", tags: ["vip"], priority: "high", next: "share" },
    share: { kind: "assign", to: ["Ada@shop.example"], next: "ask" },
    ask: { kind: "person" },
  });
  expect(triageOutcome(triage)).toEqual({ tags: ["vip"], priority: "high", assignTo: ["ada@shop.example"] });
});

test("people take turns across batches, tries and a restart, and whoever cannot take the mail is passed over", async () => {
  const to = ["Ada", "bob", "cyril", "viewer", "elsewhere", "unknown"].map((name) => `${name}@shop.example`);
  const app = await startApp({ flow: flowOf({ share: { kind: "assign", to, next: "ask" }, ask: { kind: "person" } }) });
  for (const name of ["Ada", "Bob", "Cyril", "Unlisted"]) await colleague(app, name);
  await colleague(app, "Viewer", { role: "viewer" });
  await colleague(app, "Elsewhere", { mailboxIds: ["another"] });

  const first = await app.receive([from("a"), from("b")]);
  await app.call("tryFlow", { id: app.flowId, messageId: (await app.call("listMessages")).items[0].id });
  await app.restart();
  await app.receive([from("c"), from("d")]);
  expect(await assigned(app)).toEqual(["ada", "bob", "cyril", "ada"]);

  await app.store.db.delete(users).where(eq(users.id, "bob"));
  await app.receive([from("e"), from("f")]);
  await app.receive(from("a", { text: "Any news?", inReplyTo: first.messageId }));
  expect(await assigned(app)).toEqual([null, "cyril", "ada", "cyril", "ada", "ada"]);

  const { problems } = await app.call("getFlow", { id: app.flowId });
  expect(problems.filter(({ code }) => code === "person-missing").map(({ values }) => values.person)).toEqual(
    ["bob", "viewer", "elsewhere", "unknown"].map((name) => `${name}@shop.example`),
  );
});

test("a later step takes a conversation from somebody only if it says so", async () => {
  const app = await startApp({
    flow: flowOf({
      all: { kind: "assign", next: "polite" },
      polite: { kind: "assign", to: ["cyril@shop.example"], next: "firm" },
      firm: { kind: "assign", to: ["ada@shop.example", "bob@shop.example"], reassign: true, next: "ask" },
      ask: { kind: "person" },
    }),
  });
  for (const name of ["Ada", "Bob", "Cyril"]) await colleague(app, name);
  await app.receive(["a", "b", "c"].map((name) => from(name)));
  expect(await assigned(app)).toEqual(["ada", "bob", "ada"]);
});
