import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { rebuildKnowledgeIndex } from "#features/knowledge/indexing.ts";
import { knowledgePassages } from "#features/knowledge/schema.ts";
import { removeFromIndex } from "#platform/db/search.ts";
import { perform } from "#server/operations/perform.ts";
import { PERSON, startApp } from "../support/app.ts";
import { pdfOf } from "../support/pdf.ts";

const ASSISTANT = { ...PERSON, kind: "assistant", id: "claude", name: "Claude" };

async function startLibrary(notes = {}) {
  const app = await startApp();
  for (const [title, text] of Object.entries(notes)) await app.call("saveKnowledge", { title, text });
  const search = async (q) => (await app.call("searchKnowledge", { q })).items;
  return {
    ...app,
    search,
    titles: async (q) => (await search(q)).map(({ title }) => title),
    upload: (name, content, options = {}) =>
      perform(
        "uploadKnowledge",
        { name, ...options },
        { store: app.store, actor: PERSON, upload: Readable.from([Buffer.from(content)]) },
      ),
  };
}

test("search finds Czech and English with or without accents and across word endings", async () => {
  const app = await startLibrary({
    A: "Vrácení peněz trvá pět dní.",
    B: "Reklamace vyřizujeme do měsíce.",
    C: "Zásilka čeká na pobočce v Praze.",
    D: "Stav objednávek uvidíte v účtu.",
    E: "We ship batteries by road.",
    F: "Cancelled deliveries are refunded.",
  });
  const expected = {
    "vratit penize": "A",
    "VRACENI PENEZ": "A",
    "jak reklamovat": "B",
    zásilce: "C",
    "pobočka Praha": "C",
    objednavku: "D",
    shipping: "E",
    battery: "E",
    "cancel a delivery": "F",
    refunds: "F",
  };
  for (const [query, title] of Object.entries(expected))
    expect([query, await app.titles(query)]).toEqual([query, [title]]);
  for (const query of ["", "the of", "kangaroo", `"a" OR (x* & !y) ' \\ NEAR`, "日本語"])
    expect(await app.titles(query)).toEqual([]);
});

test("a rare word outweighs a common one, and a passage is named by its headings", async () => {
  const sections = Array.from({ length: 20 }, (_, at) => `## Part ${at}\nOrder this, order that, order again.`);
  const app = await startLibrary({
    Terms: `# Terms\n${sections.join("\n")}\n## Gifts\n### Vouchers\nValid for a year.`,
  });
  expect((await app.search("order voucher"))[0]).toMatchObject({
    title: "Terms › Gifts › Vouchers",
    text: "Valid for a year.",
  });
});

test("long text is cut into short passages without losing any of it", async () => {
  const text = `${"A sentence about tea. ".repeat(200)}\n\n${"x".repeat(3000)} The end.`;
  const app = await startLibrary({ Tea: text });
  const passages = await app.store.db.select().from(knowledgePassages).orderBy(knowledgePassages.id);
  expect(Math.max(...passages.map((passage) => passage.text.length))).toBeLessThanOrEqual(800);
  expect(
    passages
      .map((passage) => passage.text)
      .join("")
      .replace(/\s/g, ""),
  ).toBe(text.replace(/\s/g, ""));
});

test("edited and deleted text is no longer found, and a lost index can be rebuilt", async () => {
  const app = await startLibrary({ Hours: "Open on Monday.", Parking: "Behind the shop." });
  const [parking, hours] = (await app.call("listKnowledge")).items;
  await app.call("saveKnowledge", { ...hours, text: "Open on Tuesday." });
  await expect(app.call("saveKnowledge", { ...hours, text: "Closed." })).rejects.toThrow("Somebody changed");
  await app.call("deleteKnowledge", parking);
  expect(await app.titles("Monday parking")).toEqual([]);

  await removeFromIndex(app.store, "passages", [(await app.search("Tuesday"))[0].id]);
  await rebuildKnowledgeIndex(app.store);
  expect(await app.titles("Tuesday")).toEqual(["Hours"]);
});

test("uploads are read as text, and a new edition replaces the old only when asked", async () => {
  const app = await startLibrary();
  const partlyScanned = pdfOf(["Kettles have two years.", Buffer.from("0 0 100 100 re f"), "Teapots have one."]);
  expect(await app.upload("warranty.pdf", partlyScanned)).toMatchObject({ unreadPages: [2] });
  await app.upload("faq.html", "<nav>Basket</nav><script>secret()</script><h2>Post</h2><p>Free over &euro;50.</p>");
  await app.upload("prices.md", "\ufeff# Ceny\r\nS\u030cálek stojí 200\u00a0Kč.  \r\n");
  expect(await app.search("teapot")).toMatchObject([{ text: "Kettles have two years.\n\nTeapots have one." }]);
  expect(await app.search("free basket secret")).toMatchObject([{ title: "faq › Post", text: "Free over €50." }]);

  expect(await app.upload("prices.md", "Šálek stojí 250 Kč.")).toMatchObject({ exists: true });
  expect(await app.search("salek")).toMatchObject([{ text: "Šálek stojí 200 Kč." }]);
  await app.upload("prices.md", "Šálek stojí 250 Kč.", { replace: true });
  expect(await app.search("salek")).toMatchObject([{ text: "Šálek stojí 250 Kč." }]);
});

test("a file that cannot be read is refused with its cause, and another encoding can be chosen", async () => {
  const app = await startLibrary();
  const windows = [0x8a, 0xe1, 0x6c, 0x65, 0x6b];
  const refused = [
    ["a.txt", windows, "document-encoding"],
    ["a.txt", Buffer.from("Cup", "utf16le"), "document-encoding"],
    ["a.txt", " \n", "document-empty"],
    ["a.txt", "a".repeat(11 * 1024 * 1024), "document-too-large"],
    ["a.doc", "PK", "document-unsupported"],
    ["a.pdf", "<html>Not found</html>", "document-broken"],
    ["a.pdf", pdfOf([Buffer.from("0 0 100 100 re f")]), "document-scanned"],
    ["a.pdf", pdfOf(["Secret"], { encrypted: true }), "document-encrypted"],
    ["a.pdf", pdfOf(Array(501).fill("Page")), "document-too-large"],
  ];
  for (const [name, content, code] of refused)
    await expect(app.upload(name, content)).rejects.toMatchObject({ problem: { code } });
  expect((await app.call("listKnowledge")).total).toBe(0);

  await app.upload("a.txt", windows, { encoding: "windows-1250" });
  expect(await app.search("salek")).toMatchObject([{ text: "Šálek" }]);
});

test("an assistant's note waits for a person, once however often it is saved", async () => {
  const app = await startLibrary();
  const note = { title: "Parking", text: "Behind the shop." };
  await expect(app.call("saveKnowledge", note, ASSISTANT)).rejects.toMatchObject({ kind: "forbidden" });
  const { id } = await app.call("saveKnowledgeDraft", note, ASSISTANT);
  await app.call("saveKnowledgeDraft", note, ASSISTANT);
  expect((await app.call("listKnowledgeDrafts")).items).toMatchObject([{ id, author: { name: "Claude" } }]);
  expect(await app.titles("parking")).toEqual([]);

  await expect(app.call("acceptKnowledgeDraft", { id }, ASSISTANT)).rejects.toMatchObject({ kind: "forbidden" });
  const rewritten = await app.call("saveKnowledgeDraft", { ...note, text: "In front." }, ASSISTANT);
  await expect(app.call("acceptKnowledgeDraft", { id })).rejects.toMatchObject({ kind: "missing" });
  await app.call("acceptKnowledgeDraft", { id: rewritten.id });
  expect(await app.search("parking")).toMatchObject([{ text: "In front." }]);
});

test("accepting an assistant's change keeps what a person wrote meanwhile, or is refused", async () => {
  const app = await startLibrary({ Hours: "Mon 9\nTue 9\nWed 9\nThu 9\nFri 9" });
  const [hours] = (await app.call("listKnowledge")).items;
  const propose = (text, id) => app.call("saveKnowledgeDraft", { ...hours, text }, { ...ASSISTANT, id });
  const apart = await propose("Mon 9\nTue 9\nWed 9\nThu 9\nFri 12", "one");
  const colliding = await propose("Mon 7\nTue 9\nWed 9\nThu 9\nFri 9", "another");
  await app.call("saveKnowledge", { ...hours, text: "Mon 10\nTue 9\nWed 9\nThu 9\nFri 9" });

  expect((await app.call("listKnowledgeDrafts")).items).toMatchObject([{ collides: false }, { collides: true }]);
  await expect(app.call("acceptKnowledgeDraft", { id: colliding.id, revision: 2 })).rejects.toThrow("Somebody changed");
  await expect(app.call("acceptKnowledgeDraft", { id: apart.id, revision: 1 })).rejects.toThrow("Somebody changed");
  const accepted = await app.call("acceptKnowledgeDraft", { id: apart.id, revision: 2 });
  expect(accepted.text).toBe("Mon 10\nTue 9\nWed 9\nThu 9\nFri 12");
});
