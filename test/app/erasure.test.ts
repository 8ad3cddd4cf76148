import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DAY } from "../../lib/base/time.ts";
import { applyRetention } from "../../lib/data/retention.ts";
import { writeBackup } from "../../lib/db/backup/write.ts";
import { flowOf, startApp } from "../support/app.ts";
import { replyingWith, sortingInto, startModelServer } from "../support/model-server.ts";

test("a correspondent is exported, then erased from every table and from the disk, and nobody else is", async () => {
  const model = await startModelServer(({ tools, text }) =>
    tools.length > 0
      ? replyingWith(text.includes("xylophone") ? "Your xylophone is on its way." : "Yes.")
      : sortingInto("order"),
  );
  const flow = flowOf({
    sort: { kind: "classify", categories: { order: { next: "look" }, other: {} } },
    look: { kind: "agent", instructions: "Answer." },
  });
  const app = await startApp({ flow, env: model.env });
  const theirs = await app.receive({
    from: "Zdislava <zdislava@example.com>",
    text: `Where is my xylophone? ${"Long. ".repeat(3000)} My xylophone!`,
  });
  await app.receive({ from: "eva@example.com", text: "Is the drum in stock?" });
  await app.settle();
  await model.stop();
  const draft = (await app.pendingDrafts()).find(({ to }) => to.startsWith("zdislava"));
  await app.call("addNote", { id: draft.conversationId, text: "She rang about the xylophone." });
  await app.call("saveCase", { conversationId: draft.conversationId });
  await app.approve(await app.call("editDraft", { id: draft.id, revision: 1, text: "The xylophone left today." }));
  await app.settle();
  expect(await app.call("listMessages", { q: "xylophone" })).toMatchObject({ total: 1 });

  const exported = (await app.call("exportCorrespondent", { address: " Zdislava@example.com" })).download.content;
  expect(Object.keys(JSON.parse(exported))).toEqual(
    expect.arrayContaining([
      "messages",
      "runs",
      "agent_events",
      "draft_revisions",
      "internal_notes",
      "eval_cases",
      "learned_examples",
    ]),
  );
  expect(exported).not.toContain("drum");

  expect(await app.call("eraseCorrespondent", { address: "zdislava@example.com" })).toEqual({ conversations: 1 });
  await app.receive(theirs);
  await writeBackup(app.store.config, join(app.dataDir, "after.backup"));
  for (const name of readdirSync(app.dataDir))
    expect(/zdislava|xylophone/i.test(readFileSync(join(app.dataDir, name), "latin1")), name).toBe(false);
  expect(await app.conversations()).toMatchObject([{ address: "eva@example.com", drafts: [{ status: "pending" }] }]);
});

test("retention deletes old settled mail, and never what still waits", async () => {
  const app = await startApp({
    flow: flowOf({ sort: { kind: "classify", categories: { thanks: { keywords: ["thanks"] } } } }),
  });
  await app.receive([{ subject: "Old thanks" }, { subject: "Old question" }], { receivedAt: Date.now() - 40 * DAY });
  await app.receive({ subject: "New thanks" });
  await applyRetention(app.store);
  expect(await app.conversations()).toHaveLength(3);
  await app.call("setDataPolicy", { keepMailDays: 30 });
  await applyRetention(app.store);
  expect((await app.conversations()).map(({ subject }) => subject)).toEqual(["New thanks", "Old question"]);
});
