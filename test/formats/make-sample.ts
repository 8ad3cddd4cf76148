// Stores a sample of the current database format. Run it once for each new format, and never change an older sample.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { migrationsFor } from "#platform/db/migrations.ts";
import { ADMINISTRATOR, runCli, startServer } from "../support/server.ts";

const data = mkdtempSync(join(tmpdir(), "sortroom-"));
const server = await startServer({ data });
const post = (path, body, cookie = "") =>
  fetch(server.url + path, {
    method: "POST",
    headers: { cookie, "content-type": "application/json" },
    body: JSON.stringify(body),
  });
const joined = await post("/api/auth/join", {
  ...ADMINISTRATOR,
  token: new URL(server.link).searchParams.get("token"),
});
async function call(name, input) {
  const response = await post(`/api/call/${name}`, input, joined.headers.getSetCookie()[0].split(";")[0]);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

await call("addSampleMailbox", { language: "cs" });
await sleep(2000);
const [draft] = (await call("listDrafts", { status: "pending" })).items;
await call("editDraft", { id: draft.id, revision: draft.revision, text: "Upravená odpověď." });
await call("addNote", { id: draft.conversationId, text: "Volala dnes ráno." });
await call("tagConversation", { id: draft.conversationId, add: ["stálý zákazník"], priority: "high" });
await call("saveView", { name: "Spěchá", query: { priority: "high" } });
await call("saveCase", { conversationId: draft.conversationId });
await call("saveKnowledge", { title: "Vrácení zboží", text: "Zboží lze vrátit do 14 dnů." });
await call("saveSnippet", { name: "Adresa", text: "Dlouhá 1, Praha" });
await server.stop();

await runCli(["backup", join(data, "sample"), "--data", data]);
const name = `database-${migrationsFor("sqlite").length}.backup.gz`;
writeFileSync(join(import.meta.dirname, name), gzipSync(readFileSync(join(data, "sample"))));
rmSync(data, { recursive: true });
