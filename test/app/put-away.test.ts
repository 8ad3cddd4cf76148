import { randomBytes } from "node:crypto";
import { copyFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { messageSource, messages } from "#core/conversations/schema.ts";
import { ANY_KEY, addressKeysIn } from "#engine/mail/address-keys.ts";
import { mentionsOf } from "#engine/mail/mentions.ts";
import { groupsMentioning, putAway } from "#features/privacy/erasure/mention-index.ts";
import { createConfig } from "#platform/base/config.ts";
import { openBackup } from "#platform/db/backup/load.ts";
import { writeBackup } from "#platform/db/backup/write.ts";
import { DATABASE_FILE, dialect } from "#platform/db/dialect.ts";
import { entriesWithAny } from "#platform/db/search.ts";
import { openStore } from "#platform/db/store.ts";
import { flowOf, startApp } from "../support/app.ts";
import { mailFrom } from "../support/mail.ts";
import { scratchFolder } from "../support/scratch.ts";
import { tablesHolding } from "../support/traces.ts";

const flow = flowOf({ answer: { kind: "reply", template: "Noted.", send: "automatic" } });
const STORY = "I ordered it some weeks ago, and can send photographs.\n".repeat(40);
const sqlite = test.runIf(dialect === "sqlite");

const quiet = ({ store }) => putAway(store, Number.POSITIVE_INFINITY);
const bodies = ({ store }) =>
  store.db.select({ id: messages.id, mail: messages.mail, source: messageSource }).from(messages).orderBy(messages.id);
const HER_KEYS = [...addressKeysIn(["zdislava@example.com"]), ANY_KEY];
const entriesFor = async ({ store }) => (await entriesWithAny(store, "mentions", HER_KEYS)).length;
const plainly = (rows) => rows.map((row) => ({ ...row, source: row.source?.toString("latin1") ?? null }));

async function variedShop() {
  const app = await startApp({ flow });
  const odd = Buffer.concat([
    mailFrom({ from: "odd@example.com", text: "C:\\new \\\\n žluťoučký 🎷" }),
    Buffer.of(0, 255, 10, 13),
  ]);
  const noise = (from, bytes) => ({
    from,
    text: `--b\n\nScan.\n--b\nContent-Type: application/pdf\nContent-Transfer-Encoding: base64\n\n${randomBytes(bytes).toString("base64")}\n--b--`,
    headers: { "Content-Type": "multipart/mixed; boundary=b" },
  });
  await app.receive([{ text: STORY }, odd, noise("scan@example.com", 50_000), noise("large@example.com", 1_000_000)]);
  await app.receive({}, { source: null, head: mailFrom({ from: "video@example.com" }) });
  await app.settle();
  return app;
}

test("mail reads the same, byte for byte, once it is packed and after a scheduled backup is restored", async () => {
  const app = await variedShop();
  const sources = await bodies(app);
  await quiet(app);
  expect(plainly(await bodies(app))).toEqual(plainly(sources));
  const [{ id, source }] = sources;
  expect(String(source)).toContain("can send photographs");
  expect(String((await app.call("getMessageSource", { id })).download.content)).toBe(String(source));
  if (dialect === "sqlite") {
    const unpacked = `select "from" from messages where typeof(mail) = 'text' order by id`;
    expect((await app.store.driver.execute(unpacked)).flat()).toEqual(["scan@example.com", "large@example.com"]);
  }

  const [plain, backup] = ["plain", "daily"].map((name) => join(scratchFolder(), name));
  await writeBackup(app.store.config, plain);
  await writeBackup(app.store.config, backup, { compressed: true });
  expect(statSync(backup).size).toBeLessThan(statSync(plain).size);
  expect([plain, backup].map((path) => readFileSync(path).includes("can send photographs"))).toEqual([true, false]);
  expect(plainly(await bodies(await startApp({ flow, backup })))).toEqual(plainly(sources));
});

sqlite("a packed mail cannot lose its source to a careless update", async () => {
  const app = await startApp({ flow });
  await app.receive({ text: STORY });
  await quiet(app);
  const [{ mail }] = await bodies(app);
  for (const change of [{ mail }, { source: Buffer.from("Other") }])
    await expect(app.store.db.update(messages).set(change)).rejects.toThrow();
});

sqlite("a scheduled backup is refused with one byte changed, or in the database's place", async () => {
  const app = await startApp({ flow });
  await app.receive({ text: STORY });
  const [backup, dataDir] = [join(scratchFolder(), "daily"), scratchFolder()];
  await writeBackup(app.store.config, backup, { compressed: true });
  copyFileSync(backup, join(dataDir, DATABASE_FILE));
  await expect(openStore(createConfig(dataDir, "", {}))).rejects.toMatchObject({
    problem: { code: "backup-as-database" },
  });

  const file = openBackup(backup);
  const block = file.prepare("select block from compressed_rows where name = 'messages'").pluck().get();
  file.close();
  const bytes = readFileSync(backup);
  bytes[bytes.indexOf(block.subarray(10, 30))] ^= 1;
  writeFileSync(backup, bytes);
  expect(() => openBackup(backup)).toThrow("it is damaged");
});

test("the index names only the conversations that hold an address, and follows later changes", async () => {
  const app = await startApp({ flow });
  const crowd = Array.from({ length: 5100 }, (_, at) => `p${at}@example.org`).join("\n");
  await app.receive([
    { from: "adam@example.com", text: "Ask Zdislava@Example.com." },
    { from: "bob@example.com" },
    { from: "cyril@example.com" },
    { from: "dana@example.com", text: `${crowd}\nzdislava@example.com` },
  ]);
  await app.settle();
  const all = (await app.conversations()).sort((one, other) => one.address.localeCompare(other.address));
  async function named() {
    const groups = await groupsMentioning(app.store, mentionsOf("zdislava@example.com"));
    return all.filter(({ id }) => groups.includes(id)).map(({ address }) => address.split("@")[0]);
  }
  await quiet(app);
  expect(await named()).toEqual(expect.arrayContaining(["adam", "dana"]));
  expect(await entriesFor(app)).toBe(2);
  await app.call("addNote", { id: all[1].id, text: "Soon." });
  await quiet(app);
  await app.store.driver.execute("update internal_notes set text = 'See /?to=zdislava%40example.com'");
  expect(await named()).toContain("bob");
  await quiet(app);
  expect(await entriesFor(app)).toBe(3);
  await app.call("eraseCorrespondent", { address: "zdislava@example.com" });
  expect(await tablesHolding(app.store, /zdislava/i)).toEqual([]);
});

test("wherever an address is found, one of its keys is too", () => {
  const addresses = [
    "a@b.cz",
    "jan.novak+shop@mail.example.com",
    "o'neil@x-y.org",
    "jiří@háčky.cz",
    `${"x".repeat(70)}@b.cz`,
  ];
  const around = [
    "",
    " ",
    "\n",
    ".",
    "..",
    "x.",
    ".x",
    "x",
    "-",
    "_",
    "<",
    "é",
    "%",
    "@",
    "x@",
    "%40",
    "x..",
    "=",
    "'",
  ];
  let found = 0;
  for (const person of addresses.map((address) => mentionsOf(address))) {
    const keys = [...addressKeysIn(person.spellings), ANY_KEY];
    for (const spelling of person.spellings.flatMap((one) => [one, one.toUpperCase()]))
      for (const text of around
        .flatMap((before) => around.map((after) => before + spelling + after))
        .filter(person.areIn)) {
        found++;
        const missed = [text, Buffer.from(text), { to: [text] }].filter(
          (value) => !addressKeysIn([value]).some((key) => keys.includes(key)),
        );
        if (missed.length > 0) expect.fail(text);
      }
  }
  expect(found).toBeGreaterThan(2000);
});
