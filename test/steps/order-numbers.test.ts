import { expect, test } from "vitest";
import { compileFlow } from "#engine/flow/compile.ts";
import { dryRun } from "#engine/flow/dry-run.ts";
import { parseMail } from "#engine/mail/parse.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";

const flow = compileFlow({
  format: 1,
  name: "Test",
  start: "find",
  steps: {
    find: { kind: "extract", fields: { it: { type: "order-number" } }, missing: "ask" },
    ask: { kind: "reply", template: "What is your order number?" },
  },
});

/** The number, "a person", or undefined. `keys` are those of the sender's rows, and `picks` is a model's answer. */
async function found(text, keys = [], picks = undefined) {
  const now = Date.now();
  const mail = await parseMail(mailFrom({ text, subject: "Hello" }), { ours: [OUR_ADDRESS], receivedAt: now });
  const model = picks && { ask: async () => ({ answer: { it: picks } }) };
  const ports = { lookup: { ownKeys: async () => keys }, model };
  const mailbox = { address: OUR_ADDRESS, senderName: "Shop" };
  const { state, halt } = await dryRun(flow, { mail, unanswered: [mail], mailbox, now, ports });
  return halt.problem?.code === "several-orders" ? "a person" : state.variables.it?.value;
}

test.each([
  "Order 20871 arrived, but where is 20872?",
  "Order 20871 came. 20872 did not.",
  "Order 20871 came. And 20872?",
  "Order 20871 came. Where's 20872? Thanks",
  "Got order 20871, still waiting for 31990 though",
  "Thanks for order 20871. What about the other one (20872)?",
  "Thanks for order 20871. The other number is 20872.",
  "Orders 20871, 20872 and 20873 are late",
  "Hello,\n20872 is missing, while order 20871 is here",
  "My orders:\n#20871\n20872",
  "Order 20871 is here, #20872 is not",
  "Order 9998 is here, but 10002 is not",
  "Order WEB-20871 arrived, WEB-20872 did not",
  "Order WEB-20871 arrived, but where is 20872?",
  "Order 20871 arrived, but where is WEB-20872?",
  "Order PLMNBV34 arrived, but not X7KQ2RTA",
  "Order #57 arrived, but where is 58?",
  "Order 2026/0042 is fine, 2026/0057 is broken",
  "orders 20871/20872",
  "Order 20871 came. Refund 20872.",
  "Got order 20871 on May 3, 20872 never came",
  "Order 20871 came. What is the tracking number of 20872?",
  "Objednávka 20871 je v pořádku. Stornujte 31990.",
  "Objednávku 20871 mám, 20872 Vám vracím",
  "I paid for order 20871 and for 20872",
  "Objednávka 20871 dorazila, ale kde je 20872?",
  "Objednávka č. 20871 přišla, 20872 ne.",
  "objednavka 20871 ok, a co ta druha 20872",
  "Objednávku 20871 mám. Chybí 20872.",
  "Objednávka 20871 je tady. Zrušte prosím 20872. Děkuji",
  "Objednávka 202600123 dorazila, 202600456 stále nikde",
])("%j names two orders, so it goes to a person, whatever a model would pick", async (text) => {
  expect(await found(text, [], "20871")).toBe("a person");
});

test.each([
  "Where is order 20871? Call me on 777 123 456 or +44 20794 60958.",
  "Where is order 20871? My mobile: 07700 90012",
  "Where is order 20871? My zip code is 20872.",
  "Send order 20871 to 12 Mill Road, Springfield, IL 62704",
  "Send order 20871 to 14250 Ocean Avenue please",
  "Order 20871 should go to Lindenweg 4, 10115 Berlin",
  "Order 20871 of 12.3.2026, promised for 2026-03-20 at 10:30, cost 12990 Kč",
  "Order 20871: I paid 12990 on Monday",
  "Order 20871 came to $12990, or 11950.50 without tax",
  "Order 20871, invoice no. 55012, customer number 77120",
  "Order 20871 has the tracking number 55012",
  "[Ticket #55012] Where is order 20871?",
  "Order 20871 was for the 10000 mAh battery, item 55012",
  "Order 20871, see https://shop.example/p/55012 or write to dana55012@example.com",
  "Order 20871: the Lego 75192 lacks a brick",
  "Order 20871. Ship to 73301 please",
  "Where is order 20871, from Jane, 01632 96012",
  "objednávka 20871 za 12990, adresa lipova 12 olomouc 77900",
  "Where is order 20871? I need 20871 by Friday.",
  "Kde je objednávka 20871? PSČ 60200, tel. 777123456",
  "Objednávku 20871 pošlete na adresu Dlouhá 1234/5, 11000 Praha 1",
  "Kde je objednávka 20871?\nJana Malá\nKrátká 7\nBrno 60200",
  "Objednávku 20871 doručte do 60200 Brno",
  "objednavku 20871 poslete na kratka 7, 60200 brno",
  "Objednávka 20871, zaplatila jsem 12990, variabilní symbol 55012",
  "Objednávka 20871 za 12990,- k faktuře č. 55012, účet 12345/0800",
])("%j names one order", async (text) => {
  expect(await found(text)).toBe("20871");
});

test.each([
  ["Where is ORDER-20871?", "ORDER-20871"],
  ["Where is #57?", "57"],
  ["objednávka č. 57 nedorazila ani za 14 dní", "57"],
  ["Order #57 was for 12 cups in size 44", "57"],
  ["Where is order WEB_20871?", "WEB_20871"],
  ["My order number is PLMNBV34.", "PLMNBV34"],
  ["Order 2045, a customer since 2019", "2045"],
  ["Objednávka 202600123\nJana, 777123456", "202600123"],
  ["I would like to order 12 kettles", undefined],
  ["Order 1045, placed in 2025", "1045"],
  ["Where is my parcel?\n\n-- \nDana Reed\nOrder 20871", "20871"],
  ["I live in Apt #57", undefined],
  ["Can I order iPhone15 cases?", undefined],
])("in %j the order is %j", async (text, value) => {
  expect(await found(text)).toBe(value);
});

test.each([
  ["Any news of plmnbv34?", ["PLMNBV34"], "PLMNBV34"],
  ["Kdy dorazí WEB_20871?", ["WEB_20871", "WEB_20872"], "WEB_20871"],
  ["Has QWRTZP shipped?", ["QWRTZP"], "QWRTZP"],
  ["20871 has not come", ["20871.0"], "20871"],
  ["Where is AB 2087?", ["AB2087"], "AB2087"],
  ["Where is order WEB-20871?", ["20871"], "20871"],
  ["Where is order 7?", ["7"], "7"],
  ["Re #991234: where is 20871?", ["20871"], "20871"],
  ["Is invoice 20871 paid?", ["20871"], "20871"],
  ["Order 20872, PSČ 20871", ["20871", "20872"], "20872"],
  ["I have waited for 7 days, and paid 1500 Kč", ["7", "1500"], undefined],
  ["Where is 208719?", ["20871"], undefined],
  ["20871 came, PLMNBV34 did not", ["20871", "PLMNBV34"], "a person"],
  ["20871 came, 20872 did not", ["20871"], "a person"],
  ["Order 555123 is late, unlike PLMNBV34", ["PLMNBV34"], "a person"],
])("in %j, from a sender whose rows have %j, the order is %j", async (text, keys, value) => {
  expect(await found(text, keys)).toBe(value);
});

test("a model may find a number that has no label, but may not choose between two", async () => {
  expect(await found("Any news of 20871?", [], "20871")).toBe("20871");
  expect(await found("20871 came, 20872 did not", [], "20871")).toBe("a person");
});
