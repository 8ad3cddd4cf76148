import { afterAll, expect, onTestFinished, test } from "vitest";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { startModelServer } from "../support/model-server.ts";
import { scratchFolder, writingInto } from "../support/scratch.ts";
import { runCli } from "../support/server.ts";
import { asMbox, exchangesOn, mailsOf, SHOP } from "../topics/history.ts";

const file = writingInto(scratchFolder(afterAll));
const exchanges = exchangesOn(SHOP, 24);
const { asked, sent } = mailsOf(exchanges);
const receipts = asked.map(({ messageId }, at) => {
  const headers = { "Auto-Submitted": "auto-replied", Date: new Date(0).toUTCString() };
  return mailFrom({
    from: OUR_ADDRESS,
    to: exchanges[at].one.from,
    text: "We have your mail.",
    inReplyTo: messageId,
    headers,
  });
});
const [outbox, inbox] = [file("sent.mbox", asMbox([...receipts, ...sent])), file("inbox.mbox", asMbox(asked))];

async function topics(env) {
  const { stdout } = await runCli(["topics", outbox, inbox, "--address", OUR_ADDRESS, "--json"], env);
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test("saved mail is paired with its answers in any order, past automatic receipts, and each topic names its mails", async () => {
  const lines = await topics();
  const sourcesOf = (label) => exchanges.flatMap(({ topic }, at) => (topic === label ? `${inbox}#${at + 1}` : []));
  expect(lines).toHaveLength(4);
  expect(lines).toContainEqual(
    expect.objectContaining({ sources: sourcesOf("returns"), template: expect.stringContaining("30 days") }),
  );
  expect(lines).toContainEqual(expect.objectContaining({ sources: sourcesOf("parcel"), template: null }));
});

test("a model names the topics in one call, and sees no customer", async () => {
  const model = await startModelServer([
    { json: { topics: [{ number: 1, name: "First", description: "The largest." }] } },
  ]);
  onTestFinished(model.stop);
  expect((await topics(model.env))[0]).toMatchObject({ name: "First", description: "The largest." });
  expect(model.requests).toHaveLength(1);
  expect(model.requests[0].text).not.toMatch(/Dana|Omar|example\.com/);
});

test("with no sent mail it says what is missing", async () => {
  const { stdout, stderr } = await runCli(["topics", inbox, "--address", OUR_ADDRESS]);
  expect([stdout, stderr]).toEqual(["", expect.stringContaining("Give the sent mail too")]);
});
