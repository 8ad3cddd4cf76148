import { expect, test } from "vitest";
import { OPERATIONS } from "#server/operations/perform.ts";
import { startApi } from "../support/api.ts";
import { IN } from "../support/languages.ts";

const inCzech = IN.cs.problem;
const LIBRARY_WORDS = /Too small|Too big|Invalid|expected|received|Unrecognized|[<>]=|undefined/;

test("bad input names each field, and says in plain words what it needs", async () => {
  const { admin, mailboxId } = await startApi();
  const refusal = async (name, input) => (await admin.call(name, input)).body.error;

  const blank = await refusal("renameMe", { name: "   " });
  expect(blank.message).toBe("name: Fill this in.");
  expect(blank.issues).toEqual([{ path: ["name"], code: "required", message: "Fill this in." }]);
  expect([IN.en.problem(blank).message, inCzech(blank).message]).toEqual(["Fill this in.", "Vyplňte toto pole."]);

  const token = await refusal("createApiToken", { name: "x".repeat(61), scopes: [], days: 1.5 });
  expect(token.issues.map(({ message }) => message)).toEqual([
    "Use at most 60 characters.",
    "Give at least 1.",
    "Enter a whole number.",
  ]);
  expect(inCzech(token).issues[0].message).toBe("Použijte nejvýše 60 znaků.");

  const settings = { aliases: ["shop@example.org", "shop"], sendsPerMinute: 0, colour: "red" };
  const mailbox = await refusal("updateMailbox", { id: mailboxId, settings });
  expect(inCzech(mailbox).issues.map(({ path, message }) => [path.join("."), message])).toEqual([
    ["settings.aliases.1", "Zadejte jednu e-mailovou adresu, například pomoc@example.org."],
    ["settings.sendsPerMinute", "Zadejte 1 nebo více."],
    ["settings", "Toto sem nepatří: colour."],
  ]);
});

test("a refusal that is about one field names it", async () => {
  const { admin } = await startApi();
  const again = await admin.call("invitePerson", { email: "alena@shop.example", role: "viewer", mailboxIds: null });
  expect(again.body.error).toMatchObject({ code: "account-exists", field: "email" });
  const changed = await admin.auth("change-password", { currentPassword: "not mine", newPassword: "a long new one" });
  expect(changed.body.error).toMatchObject({ code: "wrong-password", field: "currentPassword" });
});

test("no operation answers nonsense in the validation library's words, or in English on a Czech page", async () => {
  const { admin } = await startApi();
  const said = [];
  for (const [name, { input, upload }] of OPERATIONS) {
    for (const value of [undefined, "", "\n".repeat(5000), -1.5, 1e15, [[]], { a: 1 }]) {
      const given = Object.fromEntries(Object.keys(input.shape ?? {}).map((key) => [key, value]));
      if (upload || input.safeParse(given).success) continue;
      const { error } = (await admin.call(name, given)).body;
      const czech = inCzech(error).issues;
      said.push(...error.issues.map(({ message }, at) => ({ name, en: message, cs: czech[at].message })));
    }
  }
  expect(said.length).toBeGreaterThan(500);
  expect(said.filter(({ en, cs }) => LIBRARY_WORDS.test(en) || en === cs)).toEqual([]);
});

test("every sentence that an operation's input brings of its own has Czech", () => {
  const seen = new Set();
  const sentences = new Set();
  (function collect(part) {
    if (typeof part !== "object" || part === null || seen.has(part)) return;
    seen.add(part);
    const definition = part._zod?.def;
    if (definition?.error) sentences.add(`${definition.error({})}.`);
    for (const inner of Object.values(definition ?? part)) collect(inner);
  })([...OPERATIONS.values()].map(({ input }) => input));

  expect(sentences).toContain("Write it on one line.");
  const issues = [...sentences].map((message) => ({ path: [], code: "own-words", message }));
  const czech = inCzech({ code: "bad-input", message: "", remedy: "", issues }).issues;
  expect(czech.map(({ message }) => message).filter((message) => sentences.has(message))).toEqual([]);
});
