import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";
import { sortingInto, startModelServer } from "../support/model-server.ts";
import { scratchFolder, writingInto } from "../support/scratch.ts";
import { runCli, spawnCli } from "../support/server.ts";
import { startWebServer } from "../support/web-server.ts";

const folder = scratchFolder(afterAll);
const file = writingInto(folder);

const mbox = (name, mails) =>
  file(name, mails.map((mail) => `From dana@example.com Fri Jan  1 09:00:00 2027\n${mailFrom(mail)}\n\n`).join(""));
const linesOf = (output) =>
  output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const steps = {
  sort: {
    kind: "classify",
    categories: {
      refund: { keywords: ["refund"], next: "refund-reply" },
      hours: { keywords: ["open"], next: "hours-reply" },
    },
  },
  "refund-reply": { kind: "reply", template: "Hello {{ sender.name }}, we have your request." },
  "hours-reply": { kind: "reply", template: "From 9 to 5.", send: "automatic" },
};
const flow = file("flow.json", JSON.stringify({ format: 1, name: "Shop", start: "sort", steps }));

test("each mail gets its line, in order, and one that cannot be read stops nothing", async () => {
  const refund = file("a.eml", mailFrom({ subject: "Refund", text: "It broke." }));
  const broken = file("b.eml", Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 1, 2]));
  const box = mbox("c.mbox", [
    { text: "When are you open?" },
    { text: "When are you open?", headers: { "Reply-To": "other@example.org" } },
    { text: "The office is not open.", headers: { "Auto-Submitted": "auto-replied" } },
    { text: "Something else" },
  ]);
  const { code, stdout } = await runCli([
    "triage",
    refund,
    broken,
    box,
    "--flow",
    flow,
    "--address",
    OUR_ADDRESS,
    "--json",
  ]);
  expect(code).toBe(0);
  expect(linesOf(stdout)).toMatchObject([
    {
      source: refund,
      subject: "Refund",
      text: "It broke.",
      attachments: [],
      automated: false,
      replyTo: "dana@example.com",
      category: "refund",
      rung: "rule",
      outcome: "draft",
      draft: { to: "dana@example.com", subject: "Re: Refund", text: "Hello Dana Reed, we have your request." },
    },
    { source: broken, error: expect.any(String) },
    { source: `${box}#1`, outcome: "send" },
    { source: `${box}#2`, outcome: "draft", reason: expect.stringContaining("another address") },
    { source: `${box}#3`, automated: true, outcome: "done", draft: null },
    { source: `${box}#4`, category: null, rung: "person", outcome: "person", draft: null },
  ]);
});

test("several model calls run at once, and late answers keep their place", async () => {
  const firstFew = Promise.withResolvers();
  const model = await startModelServer(async ({ user }) => {
    if (model.requests.length === 4) firstFew.resolve();
    if (user.includes("number 0")) await firstFew.promise;
    return sortingInto(user.includes("even") ? "refund" : "hours");
  });
  onTestFinished(model.stop);
  const mails = Array.from({ length: 20 }, (_, n) => ({
    text: `This is number ${n}, which is ${n % 2 ? "odd" : "even"}.`,
  }));
  const env = { ...model.env, SORTROOM_LEARNING: "off" };
  const { stdout } = await runCli(["triage", mbox("many.mbox", mails), "--flow", flow, "--json"], env);
  expect(linesOf(stdout)).toMatchObject(
    mails.map(({ text }, n) => ({ text, rung: "model", category: n % 2 ? "hours" : "refund" })),
  );
  expect(model.mostAtOnce).toBeGreaterThan(1);
  expect(model.mostAtOnce).toBeLessThanOrEqual(8);
});

test("the table shows a subject as text, and a mistyped path is an error", async () => {
  const subject = `=?utf-8?B?${Buffer.from("Refund \x1b]0;title\x07\x9b2J now").toString("base64")}?=`;
  const { code, stdout } = await runCli([
    "triage",
    file("d.eml", mailFrom({ subject })),
    join(folder, "typo.eml"),
    "--flow",
    flow,
  ]);
  expect(stdout).toMatch(/d\.eml +refund +rule +draft +Refund.*now\n/);
  expect(stdout).toContain("Outcomes: 1 draft, 1 unreadable");
  expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  expect(code).toBe(1);
});

test("a broken flow exits 2 and names the step", async () => {
  const broken = {
    format: 1,
    name: "Shop",
    start: "sort",
    steps: { ...steps, "hours-reply": { kind: "reply", template: "Hi", next: "gone" } },
  };
  const result = await runCli(["triage", folder, "--flow", file("broken.json", JSON.stringify(broken))]);
  expect(result).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining("hours-reply") });
});

test("it ends quietly when the reader has had enough", async () => {
  const box = mbox("long.mbox", Array(2000).fill({ text: "A refund, please. ".repeat(50) }));
  const { child, ended } = spawnCli(["triage", box, "--flow", flow, "--json"]);
  child.stdout.once("data", () => child.stdout.destroy());
  const { code, stderr } = await ended;
  expect([code, stderr.replace(/^\d+%.*\n/gm, "")]).toEqual([0, ""]);
});

test("a quote is compared with the mail before it, and encrypted mail goes to a person", async () => {
  const quote = `-----Original Message-----\nFrom: ${OUR_ADDRESS}\n\nWe are open on Monday. What do you need?`;
  const box = mbox("thread.mbox", [
    { from: OUR_ADDRESS, text: "We are open on Monday. What do you need?", messageId: "<ours@shop.example>" },
    { text: `See below.\n\n${quote} A refund.`, inReplyTo: "<ours@shop.example>" },
    { subject: "Refund", text: "-----BEGIN PGP MESSAGE-----\n\nhQEM\n-----END PGP MESSAGE-----" },
  ]);
  const { stdout } = await runCli(["triage", box, "--flow", flow, "--address", OUR_ADDRESS, "--json"]);
  expect(linesOf(stdout).slice(1)).toMatchObject([
    { category: "refund", outcome: "draft" },
    { category: null, outcome: "person", draft: null, reason: expect.stringContaining("encrypted") },
  ]);
});

test.each([[[]], [["--address", OUR_ADDRESS]]])(
  "a colleague's forward goes to a person, as live mail does %j",
  async (address) => {
    const text =
      "Yours?\n\n---------- Forwarded message ---------\nFrom: Irena <irena@example.org>\nSubject: Kettle\n\nI want a refund.";
    const senders = [`pavel@${OUR_ADDRESS.split("@")[1]}`, "dana@example.com"];
    const box = mbox(
      "forwards.mbox",
      senders.map((from) => ({ from, subject: "Fwd: refund", text })),
    );
    const { stdout } = await runCli(["triage", box, "--flow", flow, "--json", ...address]);
    expect(linesOf(stdout)).toMatchObject([
      { outcome: "person", draft: null, reason: "A colleague forwarded somebody else's mail." },
      { outcome: "draft" },
    ]);
  },
);

test("look-ups ask only a host that was named, and a stranger learns nothing", async () => {
  const orders = [{ email: "dana@example.com", status: "packed" }];
  const other = await startWebServer(() => ({ json: { data: { orders } } }));
  const shop = await startWebServer(({ url }) =>
    url === "/moved" ? { status: 302, headers: { location: other.url }, body: "" } : { json: { data: { orders } } },
  );
  const asking = { kind: "lookup", source: "http", resultField: "data.orders", as: "order", next: "tell" };
  const ways = {
    post: { ...asking, method: "POST", url: shop.url, body: { variables: { email: "{{ sender.address }}" } } },
    other: { ...asking, url: other.url },
    moved: { ...asking, url: `${shop.url}/moved` },
    keyed: { ...asking, url: shop.url, secret: "shop" },
  };
  const branches = Object.keys(ways).map((next) => ({
    conditions: [{ field: "subject", test: "is", value: next }],
    next,
  }));
  const all = {
    pick: { kind: "if", branches },
    ...ways,
    tell: { kind: "reply", template: "It is {{ order.status }}." },
  };
  const looking = file("looking.json", JSON.stringify({ format: 1, name: "Shop", start: "pick", steps: all }));
  const box = mbox("orders.mbox", [
    ...Object.keys(ways).map((subject) => ({ from: "dana@example.com", subject })),
    { from: "eve@example.com", subject: "post" },
  ]);

  const closed = await runCli(["triage", box, "--flow", looking, "--json"]);
  expect(linesOf(closed.stdout).map(({ outcome }) => outcome)).toEqual(Array(5).fill("person"));
  expect(closed.stderr).toContain(`--allow-host ${shop.host}`);
  expect(shop.requests).toEqual([]);

  const open = await runCli(["triage", "--allow-host", shop.host, box, "--flow", looking, "--json"]);
  expect(linesOf(open.stdout).map(({ draft, reason }) => draft?.text ?? reason)).toEqual([
    "It is packed.",
    expect.stringContaining(`${other.host}, which this run may not contact`),
    expect.stringContaining("status 302"),
    expect.stringContaining("need the app's tables and settings"),
    expect.stringContaining("nothing that belongs to this sender"),
  ]);
  expect(shop.requests).toHaveLength(3);
  expect(other.requests).toEqual([]);

  const cases = file(
    "cases.jsonl",
    JSON.stringify({ from: "dana@example.com", subject: "post", text: "Hi", outcome: "draft" }),
  );
  const scored = await runCli(["eval", cases, "--flow", looking, "--allow-host", shop.host, "--threshold", "1"]);
  expect(scored.code).toBe(0);
  expect(shop.requests).toHaveLength(4);
});
