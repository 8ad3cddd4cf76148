import { expect, test } from "vitest";
import { checkFlow } from "#engine/flow/check.ts";
import { variablesAt } from "#engine/flow/check-variables.ts";
import { outlinesOf } from "#engine/flow/outline.ts";
import { withStep } from "#engine/flow/rename-values.ts";
import { fieldsIn } from "#engine/steps/answer-fields.ts";
import { variableOf } from "#engine/steps/found-rows.ts";
import { fillBody } from "#engine/steps/json-body.ts";
import { ownershipOf, unconfirmedValue } from "#engine/steps/ownership.ts";
import { wantedFiles } from "#engine/steps/reply-files.ts";
import { likelyPart } from "../../app/(app)/flows/_form/answer-parts.ts";

const HOSTILE = '") { id } all: orders(query: "\\", "admin": true, "x": "\n{{ sender.address }}';
const contextOf = (variables = {}) => ({
  mail: { subject: HOSTILE, newText: "Text", replyTo: { name: "Dana", address: "dana@example.com" } },
  mailbox: { address: "shop@example.com", senderName: "Shop", timeZone: "UTC" },
  variables,
  now: 0,
});
const flowOf = (steps) => ({ format: 1, name: "Test", start: Object.keys(steps)[0], steps });
const lookup = (more) => ({ kind: "lookup", source: "http", method: "POST", url: "https://shop.example", ...more });

test("values go into a body as data, and a lone one keeps its type", () => {
  const order = { origin: "lookup", value: { id: 7, paid: true, items: [{ sku: "A" }] } };
  const body = {
    query: '{ orders(query: "note:{{ mail.subject }}") { id } }',
    variables: { note: "{{ mail.subject }}", first: 5, ids: ["{{ order.id }}", "#{{ order.id }}"] },
    more: ["{{ order.paid }}", "{{ order.items }}", "{{ order.items.0.sku }}", '{{ order.phone | default: "" }}'],
  };
  expect(fillBody(body, contextOf({ order })).body).toEqual({
    query: `{ orders(query: ${JSON.stringify(`note:${HOSTILE}`)}) { id } }`,
    variables: { note: HOSTILE, first: 5, ids: [7, "#7"] },
    more: [true, [{ sku: "A" }], "A", ""],
  });
  expect(fillBody({ to: "{{ order.phone }}" }, contextOf({ order })).missing.code).toBe("missing-value");
});

test.each([
  [{ body: { query: "{ order(id: {{ mail.subject }}) { id } }" } }, 1],
  [{ body: { query: '{ order(id: """{{ mail.subject }}""") { id } }' } }, 1],
  [{ body: { query: "# Harmless\nmutation { cancel { id } }" } }, 1],
  [{ body: { query: "query A { id } mutation B { cancel }" } }, 1],
  [{ body: { id: "{{ nothing }}" } }, 1],
  [{ method: "GET", body: { id: 1 } }, 1],
  [{ body: { query: '{ mutation(of: "mutation") { id } }' } }, 0],
  [{ body: { query: "{{ mail.subject | strip }}" } }, 0],
])("a look-up with %j has %i errors", (settings, errors) => {
  const { problems } = checkFlow(flowOf({ look: lookup(settings) }));
  expect(problems.filter(({ severity }) => severity === "error")).toHaveLength(errors);
});

test("the newest row is told by date and time, or by number, and never guessed", () => {
  const newest = (...times) =>
    variableOf(
      times.map((at, place) => ({ at, place })),
      "one",
      "at",
    );
  expect(newest("9. 3. 2026", "10. 3. 2026 9:05", "10. 3. 2026 8:30").value.place).toBe(1);
  expect(newest("999", "1000").value.place).toBe(1);
  expect(newest("2026-03-01", "2026-03-02", "2026-03-02")).toMatchObject({
    value: { at: "2026-03-02" },
    unclear: ["place"],
  });
  expect(newest("2026-03-01", null).handOver.code).toBe("newest-unclear");
  expect(variableOf([{ at: 1 }, { at: 2 }], "list", "at").value).toEqual([{ at: 2 }, { at: 1 }]);
});

test("a number counts as the sender's only if their own row was found by it", () => {
  const known = contextOf({ number: { value: "10043", origin: "mail" } });
  const doubt = (row, keys, inBody = ["number"]) => {
    const order = { value: row, origin: "lookup", ...ownershipOf([row], keys, known) };
    return unconfirmedValue({ ...known, variables: { ...known.variables, order } }, [], inBody)?.values.name;
  };
  const email = "Dana@example.com";
  expect(doubt({ email, number: 10043 }, ["number"])).toBeUndefined();
  expect(doubt({ email, number: 10041, note: "10043" }, ["sender.address"])).toBe("number");
  expect(doubt({ email, number: 10041 }, ["number"])).toBe("number");
  expect(doubt({ email: `not-${email}`, number: 10043 }, ["number"])).toBe("number");
  expect(doubt({ email }, [], ["mail.subject"])).toBe("mail.subject");
  expect(doubt({ email }, [], ["mail.subject", "sender.address"])).toBeUndefined();
});

test("no file is fetched from an address that the mail gave", () => {
  const link = { value: "https://files.example/a.pdf", origin: "mail" };
  expect(wantedFiles([{ from: "link" }], contextOf({ link })).missing.code).toBe("file-untrusted");
});

test("a test's answer gives names and types to later steps, and none of its data", () => {
  const order = {
    email: "dana@example.com",
    total: "12.50",
    zip: "11000",
    paid: true,
    at: "2026-03-01T09:00:00Z",
    gone: null,
  };
  const keyedByData = { "dana@example.com": { a: 1 }, order10041: 1 };
  const nodes = [{ ...order, items: [{ sku: "A" }], pdf: "JVBERi0xLjQK", keyedByData }];
  expect(likelyPart({ data: { orders: { nodes } }, extensions: {} }, true)).toBe("data.orders");
  const answerFields = Object.fromEntries(fieldsIn(nodes).map(({ path, type }) => [path, type]));
  expect(answerFields).toEqual({
    ...{ email: "text", total: "number", zip: "unknown", paid: "boolean", at: "date", gone: "unknown" },
    ...{ items: "list", "items.0.sku": "text", pdf: "file" },
  });
  const flow = flowOf({ look: lookup({ answerFields, as: "order", next: "end" }), end: { kind: "person" } });
  expect(variablesAt("end", "look", outlinesOf(flow))).toContainEqual(
    expect.objectContaining({ path: "order.at", type: "date" }),
  );
});

test.each([
  ["\ufeff\n%PDF-1.4\n", "file"],
  ["RIFF0000WEBPVP8 ", "file"],
  ["GIF is what they asked for", "text"],
])("an answer's field in base64 is a file just when the inbox could show it: %j", (content, type) => {
  expect(fieldsIn([{ label: Buffer.from(content).toString("base64") }])).toMatchObject([{ type }]);
});

test("renaming a value reaches into a request's body and a reply's files", () => {
  const make = { kind: "webhook", url: "https://shop.example", body: { of: [{ id: "{{ order.id }}" }] }, next: "tell" };
  const look = lookup({ as: "order", next: "make" });
  const flow = flowOf({ look, make, tell: { kind: "reply", template: "Here.", files: [{ from: "order.pdf" }] } });
  expect(withStep(flow, "look", { ...look, as: "sale" }).steps).toMatchObject({
    make: { body: { of: [{ id: "{{ sale.id }}" }] } },
    tell: { files: [{ from: "sale.pdf" }] },
  });
});
