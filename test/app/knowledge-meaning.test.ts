import { expect, test, vi } from "vitest";
import { knowledgePassages } from "#features/knowledge/schema.ts";
import { searchKnowledge } from "#features/knowledge/search.ts";
import { encoderOf } from "#platform/encoder/installed.ts";
import { startApp } from "../support/app.ts";
import { tinyModel, tinyModelFolder } from "../support/encoder.ts";

const NOTES = {
  Returns: "A refund takes two weeks.",
  Carriers: "Each parcel is insured. Its code starts with ZX81.",
  Accounts: `${"Read this with care, for it is long. ".repeat(11)}A password has twelve letters.`,
};

async function withNotes() {
  const app = await startApp({ env: { SORTROOM_ENCODER: tinyModelFolder() } });
  const saved = {};
  for (const [title, text] of Object.entries(NOTES)) saved[title] = await app.call("saveKnowledge", { title, text });
  const stored = () => app.store.db.select().from(knowledgePassages);
  async function encoded() {
    const { name } = await encoderOf(app.store);
    const names = async () => new Set((await stored()).map(({ encoder }) => encoder));
    await vi.waitFor(async () => expect(await names()).toEqual(new Set([name])), { timeout: 30_000 });
  }
  await encoded();
  const find = async (query, mailboxIds = null) =>
    (await searchKnowledge(app.store, query, 3, mailboxIds)).map(({ title }) => title);
  return { app, saved, find, encoded, stored };
}

test("a passage is found by its meaning, in another language too, and still by a word that only it has", async () => {
  const { find } = await withNotes();
  expect(await find("my money")).toEqual(["Returns"]);
  expect(await find("kde je balík")).toEqual(["Carriers"]);
  expect(await find("heslo")).toEqual(["Accounts"]);
  expect((await find("ZX81"))[0]).toBe("Carriers");
  expect(await find("faktura")).toEqual([]);
  expect(await find(" ")).toEqual([]);
});

test("meaning finds nothing that is deleted, or that serves another mailbox", async () => {
  const { app, saved, find, encoded } = await withNotes();
  const other = await app.addMailbox("billing@shop.example");
  await app.call("saveKnowledge", { title: "Ours", text: "An invoice is due at once.", mailboxIds: [other] });
  await encoded();
  expect([await find("faktura", [other]), await find("faktura", [app.mailboxId])]).toEqual([["Ours"], []]);
  await app.call("deleteKnowledge", { id: saved.Returns.id });
  expect(await find("my money")).toEqual([]);
});

test("an edit keeps the vectors of unchanged passages, and another encoder replaces all", async () => {
  const { app, saved, find, encoded, stored } = await withNotes();
  const { id, revision } = saved.Returns;
  await app.call("saveKnowledge", {
    id,
    revision,
    title: "Returns",
    text: `${NOTES.Returns}\n# Paper\nKeep the receipt.`,
  });
  expect((await stored()).find(({ title }) => title === "Returns").vectors).not.toBeNull();
  expect(await find("my money")).toEqual(["Returns"]);

  await app.stop();
  app.env.SORTROOM_ENCODER = tinyModelFolder(tinyModel({ seed: 2 }));
  await app.start();
  await encoded();
  expect(await find("faktura")).toEqual(["Returns › Paper"]);
});
