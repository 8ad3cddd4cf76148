import MailComposer from "nodemailer/lib/mail-composer/index.js";
import { describe, expect, test } from "vitest";
import { checkFlow } from "#engine/flow/check.ts";
import { withValue } from "#engine/flow/settings.ts";
import { BRANCHES, readyBranch, starterFlow } from "#features/flows/starters.ts";
import { insertSteps } from "../../app/(app)/flows/_graph/edits.ts";
import { START } from "../../app/(app)/flows/_graph/exits.ts";
import { flowOf, startApp } from "../support/app.ts";
import { INVOICE, mailWith } from "../support/invoices.ts";
import { pdfOf } from "../support/pdf.ts";
import { connectedShop, orderOf } from "../support/shop-servers.ts";
import { addTable } from "../support/tables.ts";

const DANA = "dana@example.com";

/** What each mail comes to, by its subject: the draft's text, or why a person has it. */
async function outcomes(app, mails) {
  await app.receive(Object.entries(mails).map(([subject, text]) => ({ from: DANA, subject, text })));
  await app.settle();
  const all = await app.conversations();
  return Object.fromEntries(all.map(({ subject, drafts, handOver }) => [subject, drafts[0]?.text ?? handOver.code]));
}

const says = (pattern) => expect.stringMatching(pattern);
const returning = (number) => `Hello, I would like to return order ${number}.`;

describe.each(["en", "cs"])("the shop starter in %s", (language) => {
  const flow = starterFlow("shop-support", language);

  test("hands over with no draft until orders are connected, and then answers from a table", async () => {
    const app = await startApp({ flow });
    const before = { a: "Where is my order 2026001?", b: returning(2026001), c: "Please send an invoice." };
    expect(await outcomes(app, before)).toEqual({
      a: "orders-not-connected",
      b: "orders-not-connected",
      c: "flow-note",
    });
    expect(await app.call("countStranded")).toMatchObject({ total: 0 });
    await addTable(app);
    expect(await app.call("rerunConversations")).toEqual({ rerun: 2 });
    const after = { d: "Hello, where is my order 2026002? Thank you very much.", e: returning(2026001) };
    expect(await outcomes(app, after)).toMatchObject({
      d: "Hello,\n\nYour order 2026002 is being packed.",
      e: "flow-note",
    });
  });

  test("answers status and decides returns from a shop, and is then done", async () => {
    const app = await startApp({ flow });
    await connectedShop(app, "shopify", [
      orderOf("1001", DANA),
      orderOf("1002", DANA, { stage: "delivered", ordered: 30, shipped: 20, delivered: 12 }),
      orderOf("1003", DANA, { stage: "delivered", ordered: 30, shipped: 20, delivered: 17 }),
      orderOf("1004", DANA, { ordered: 30, shipped: 20 }),
      orderOf("1005", DANA, { stage: "paid" }),
      orderOf("1006", DANA, { stage: "refunded", shipped: 3 }),
    ]);
    const returns = Object.fromEntries(
      [1001, 1002, 1003, 1004, 1005, 1006].map((one) => [`r${one % 10}`, returning(one)]),
    );
    const status = "Dobrý den, kde je moje objednávka 1001? Předem vám moc děkuji.";
    expect(await outcomes(app, { status, ...returns })).toEqual({
      status: says(/#1001: odeslána\. Odeslali jsme ji \d+\. \p{L}+ 20\d\d\. Číslo zásilky je DR1001CZ\./u),
      r1: says(/You can return goods from order #1001/),
      r2: says(/You can return goods from order #1002/),
      r3: says(/#1003 was delivered on .+ the 14 days for returning it have passed/),
      r4: "flow-note",
      r5: "flow-note",
      r6: "flow-note",
    });
    for (const draft of await app.pendingDrafts()) await app.approve(draft);
    await app.settle();
    expect(await app.conversations("done")).toHaveLength(4);
  });

  test.each(BRANCHES)("takes the ready-made branch %s, which asks only for the owner's addresses", (name) => {
    const { flow: grown } = insertSteps(flow, START, readyBranch(name, language));
    const expected = name === "invoices" || name === "vips" ? ["setting-missing"] : [];
    expect(checkFlow(grown).problems.map(({ code }) => code)).toEqual(expected);
  });
});

test("ready-made branches take their own mail, and pass the rest on", async () => {
  const rest = flowOf({ rest: { kind: "reply", template: "The rest." } });
  let flow = ["returns", "invoices", "vips"].reduce(
    (so, name) => insertSteps(so, START, readyBranch(name, "en")).flow,
    rest,
  );
  flow = withValue(flow, ["steps", "forward-to-accountant", "to"], "books@shop.example");
  flow = withValue(flow, ["steps", "is-it-a-vip", "branches", 0, "conditions", 0, "value"], "vip@example.com");
  const app = await startApp({ flow });
  await connectedShop(app, "shoptet", [orderOf("1001", DANA)]);
  const attachments = [{ filename: "77.pdf", content: pdfOf(["Amount due 1,250.00 EUR", "Due date 12 March 2027"]) }];
  const invoice = new MailComposer({
    from: "billing@supplier.example",
    subject: "Invoice 77",
    text: "Hello",
    attachments,
  });
  await app.receive([{ from: "vip@example.com", subject: "vip" }, await invoice.compile().build()]);
  expect(await outcomes(app, { back: returning(1001), other: "Hello there." })).toEqual({
    vip: "flow-note",
    "Invoice 77": says(/Amount: 1,250.00 EUR\nDue: .*March.*2027/),
    back: says(/You can return/),
    other: "The rest.",
  });
  expect((await app.conversations()).find(({ subject }) => subject === "vip")).toMatchObject({ priority: "high" });
});

test.each(["en", "cs"])("one approval finishes an invoice in %s, unless its mail asks for more", async (language) => {
  const branch = readyBranch("invoices", language);
  const forward = Object.keys(branch.steps).find((name) => branch.steps[name].kind === "forward");
  const app = await startApp({ flow: withValue(branch, ["steps", forward, "to"], "books@shop.example") });
  const suppliers = {
    "Invoice 77": "Hello, please find our invoice attached. Kind regards, Eva",
    "Faktura 78": "Dobrý den, v příloze zasíláme fakturu. Prosíme o úhradu do splatnosti.",
  };
  const customers = {
    "Invoice 1": "Why is the postage so high?",
    "Invoice 2": "Please put my company on this.",
    "Invoice rejected": "Nothing here gives the customer away.",
    "Wrong invoice": "See the attachment.",
    "Faktura 3": "Dobrý den, prosím o změnu adresy na faktuře.",
  };
  for (const [subject, text] of Object.entries({ ...suppliers, ...customers }))
    await app.receive([await mailWith([{ filename: "faktura.pdf", content: INVOICE }], { subject, text })]);
  await app.settle();
  expect(await app.conversations("done")).toEqual([]);
  for (const { id, revision, subject } of await app.pendingDrafts())
    await (subject.includes("rejected") ? app.call("rejectDraft", { id, revision }) : app.approve({ id, revision }));
  await app.settle();
  const subjectsIn = async (place) => (await app.conversations(place)).map(({ subject }) => subject).sort();
  expect(await subjectsIn("done")).toEqual(Object.keys(suppliers).sort());
  expect(await subjectsIn("person")).toEqual(Object.keys(customers).sort());
});

test("out of hours tells one sender three times at most, and keeps all their mail in view", async () => {
  const neverOpen = ["steps", "are-we-closed", "branches", 0, "conditions", 0];
  const app = await startApp({ flow: withValue(readyBranch("out-of-hours", "en"), neverOpen, undefined) });
  await app.receive(["a", "b", "c", "d", "e"].map((subject) => ({ from: DANA, subject, text: `About ${subject}.` })));
  await app.settle();
  expect(app.sentMail()).toHaveLength(3);
  for (const draft of await app.pendingDrafts()) await app.approve(draft);
  await app.settle();
  expect(await app.conversations("person")).toHaveLength(5);
});

test("the sample shows two requests in one reply, an escalation and a finished return", async () => {
  const app = await startApp();
  const { id } = await app.call("addSampleMailbox", { language: "en" });
  await app.settle();
  const all = await app.conversations();
  const from = (name) => all.find(({ address }) => address.includes(name));
  const waiting = (name) => from(name).drafts.find(({ status }) => status === "pending");
  expect(waiting("nora").text).toMatch(
    /^Hello,\n\nYour order 20409 is shipped\..+You can return goods from order 20298/s,
  );
  expect(from("gpullman")).toMatchObject({ place: "person", priority: "urgent" });
  for (const name of ["nora", "priya"]) await app.approve(waiting(name));
  await app.settle();
  expect(await app.conversations("done")).toHaveLength(2);
  await app.call("removeMailbox", { id });
  expect((await app.call("listTables")).items).toEqual([]);
});

test("a return gets its label from the shop, once, even if the shop fails after making one", async () => {
  const app = await startApp();
  const shop = await connectedShop(app, "shopify", [orderOf("1001", DANA), orderOf("1002", DANA)]);
  const { steps, ...outline } = readyBranch("returns", "en");
  const body = { order: "{{ order.number }}" };
  const label = { kind: "webhook", url: shop.labelUrl, secret: "shopify", body, as: "made", next: "tell" };
  const tell = { kind: "reply", template: "Your label: {{ made.label.url }}" };
  const definition = { ...outline, steps: { ...steps, "accept-return": label, tell } };
  const { id, revision } = await app.call("createFlow", { definition });
  await app.call("publishFlow", { id, revision });
  await app.call("setMailboxFlow", { id: app.mailboxId, flow: { id } });
  async function approveNext() {
    await app.approve((await app.pendingDrafts())[0]);
    await app.settle();
  }

  await outcomes(app, { first: returning(1001) });
  await approveNext();
  await approveNext();
  expect(app.sentMail()).toMatchObject([{ to: DANA, text: says(/labels\.example\/RET-1\.pdf/) }]);

  await outcomes(app, { second: returning(1002) });
  shop.faults.push("after-acting");
  await approveNext();
  expect(await app.drafts("unknown")).toHaveLength(1);
  expect(shop.labels.map(({ order }) => order)).toEqual(["#1001", "#1002"]);
});
