import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { runSteps } from "../support/flow-run.ts";
import { INVOICE, mailWith, pageOf, TO_ACCOUNTANT } from "../support/invoices.ts";
import { pdfOf } from "../support/pdf.ts";

const file = (content, filename = Buffer.isBuffer(content) ? "invoice.pdf" : "invoice.txt") => ({ filename, content });

async function found(fields, files, settings = {}) {
  const find = { kind: "extract", from: "attachments", fields, ...settings };
  const { state } = await runSteps({ find }, { source: await mailWith([files].flat()) });
  return Object.keys(fields).map((name) => state.variables[name]?.value);
}

const ALL = {
  a: { type: "amount-due" },
  b: { type: "due-date" },
  c: { type: "invoice-number" },
  d: { type: "payment-reference" },
};

test.each([
  ["amount-due", "Základ 1 000,00 Kč\nDPH 210,00 Kč\nCelkem k úhradě: 1 210,00 Kč", 1210],
  ["amount-due", "Celkem s DPH  1 210,00\nUhrazená záloha  1 000,00\nZbývá uhradit  210,00", 210],
  ["amount-due", "Celkem včetně DPH k úhradě ........ 1.210,- Kč", 1210],
  ["amount-due", "K úhradě použijte účet 123/0800.\nCelková částka: 450 Kč", 450],
  ["amount-due", "Částka k úhradě činí 99 Kč a je splatná 1. 4. 2026.", 99],
  ["amount-due", "Celkem k úhradě / Total due: 1 210,00 CZK", 1210],
  ["amount-due", "Celkem k úhradě  -1 210,00 Kč", -1210],
  ["amount-due", "Subtotal  $1,000.00\nVAT amount due  $200.00\nAmount due  $1,200.00 USD", 1200],
  ["amount-due", "Previous balance due  50.00\nTotal due (GBP):  1,250", 1250],
  ["amount-due", "Total  120.00\nPaid  120.00\nBalance due  0.00", 0],
  ["amount-due", "Item  Total\nTea  80.00\nSubtotal  80.00\nVAT  16.00\nTotal  96.00", 96],
  ["amount-due", "Due date      Amount due\n24 Mar 2026   £96.00", 96],
  ["amount-due", "Total  80.00\nVAT  16.00\nGesamt  96.00", undefined],
  ["amount-due", "Celkem  1 000,00  210,00  1 210,00", undefined],
  ["amount-due", "Total  120.00\nBalance due  (20.00)", undefined],
  ["amount-due", "Celkem k úhradě v Kč: 12 100,00", 12100],
  ["amount-due", "Invoice;Amount due\nA-1;96.00\nA-2;12.00", undefined],
  ["invoice-number", "INVOICE #   DATE\n1037        03/25/2026", "1037"],
  ["amount-due", "Total: 120.00\nBalance due: RON 20.00", undefined],
  ["due-date", "Splatnost: 14 dní\nDatum splatnosti: 24. 3. 2026", "2026-03-24"],
  ["amount-due", "Total due 30 days after delivery", undefined],
  ["amount-due", "Amount due 24. 3. 2026", undefined],
  ["amount-due", "K úhradě 2 500 Kč\nK úhradě 100 EUR", undefined],
  ["due-date", "Datum vystavení: 10.3.2026  Datum splatnosti: 24.3.2026  DUZP: 9.3.2026", "2026-03-24"],
  ["due-date", "Vystaveno;Splatnost;DUZP\n10.3.2026;24.3.2026;9.3.2026", "2026-03-24"],
  ["due-date", "Date of issue  March 10, 2026\n$96.00 USD due April 9, 2026", "2026-04-09"],
  ["due-date", "Date: 25/03/2026\nDue date: 08/04/2026", "2026-04-08"],
  ["due-date", "Date: 03/25/2026\nDue date: 04/08/2026", "2026-04-08"],
  ["due-date", "Date: 01/04/2026\nDue date: 08/04/2026", undefined],
  ["due-date", "Vystaveno 10. 3. 2026\nSplatnost: 14 dní", undefined],
  ["invoice-number", "Faktura - daňový doklad č. FV2026/17\nObjednávka č. 555", "FV2026/17"],
  ["invoice-number", "Invoice date: 2026-03-10\nInvoice #INV-0042", "INV-0042"],
  ["payment-reference", "Konstantní symbol: 0308\nVar. symbol: 2026 0042", "20260042"],
])("%s in %j is %j", async (type, text, value) => {
  expect(await found({ it: { type } }, file(text))).toEqual([value]);
});

test("a PDF is read by where its words stand, beside their labels or under them", async () => {
  expect(await found(ALL, file(INVOICE))).toEqual([12100, "2026-03-24", "2026-0042", "20260042"]);
  const columns = pageOf(
    ...[
      [50, 0, "Invoice number"],
      [200, 0, "Issued"],
      [300, 0, "Due date"],
      [450, 0, "Amount due"],
    ],
    ...[
      [470, 1, "$96.00"],
      [300, 1, "April 9, 2026"],
      [200, 1, "March 10, 2026"],
      [50, 1, "A-17"],
    ],
  );
  expect(await found(ALL, file(pdfOf(["Cover letter", columns])))).toEqual([96, "2026-04-09", "A-17", undefined]);
});

test("the owner's own words find any kind of value, and no sign in them is a pattern", async () => {
  const fields = { a: { type: "amount", labels: ["doprava (+"] }, b: { type: "text", labels: ["Dodavatel"] } };
  const text = "Dodavatel: Čaje s.r.o.  IČO: 123\nZboží 900 Kč\nDOPRAVA: 89 Kč";
  expect(await found(fields, file(text))).toEqual([89, "Čaje s.r.o."]);
});

test("text is read in the encoding that the mail declares, and a CSV file by its columns", async () => {
  const old = {
    ...file(iconv.encode("K úhradě: 450 Kč", "windows-1250"), "f.txt"),
    contentType: "text/plain; charset=windows-1250",
  };
  expect(await found({ it: ALL.a }, old)).toEqual([450]);
  expect(await found({ it: ALL.a }, file('Net,Amount due\n"1,000.00","1,210.00"', "f.csv"))).toEqual([1210]);
});

const toAccountant = async (files, mail = {}, how = {}) =>
  runSteps(TO_ACCOUNTANT, { source: await mailWith(files, mail), ...how });

test("a robot's invoice goes to the accountant with no model, and its values count as the mail's", async () => {
  const files = [
    file(Buffer.from("logo"), "logo.png"),
    file(INVOICE),
    file("Payment is due within 14 days.", "terms.txt"),
  ];
  const { outcome, proposals, state } = await toAccountant(files, { from: "no-reply@supplier.example" });
  expect(outcome).toBe("send");
  expect(proposals[0].text).toBe("Please pay CZK\u00a012,100 by the date of 24 March 2026.");
  expect(state.variables.amount).toEqual({ value: 12100, currency: "CZK", origin: "mail" });
  expect(proposals[0].origins).toContain("mail");
});

test.each([
  ["attachment-scanned", [file(pdfOf([Buffer.from("0 0 9 9 re f")]))]],
  ["attachment-encrypted", [file(pdfOf(["Amount due 5.00"], { encrypted: true }))]],
  ["attachment-broken", [file("K úhradě 5 Kč, splatnost 1. 4. 2026"), file(Buffer.from("<html>"))]],
  ["attachment-too-large", [file("a\n".repeat(100_001))]],
  ["attachment-too-large", Array.from({ length: 11 }, () => file("K úhradě 5 Kč"))],
  ["attachment-encoding", [file(iconv.encode("K úhradě: 450 Kč", "windows-1250"), "f.txt")]],
  ["value-not-found", []],
])("%s goes to a person, also from a robot", async (code, files) => {
  expect(await toAccountant(files, { from: "no-reply@supplier.example" })).toMatchObject({
    outcome: "person",
    halt: { problem: { code } },
    proposals: [],
  });
});

test("a model is shown the attachment for what has no label, and never picks one of two invoices", async () => {
  const asked = [];
  const ask = async ({ facts }) => asked.push(facts) && { answer: { it: "96.00" }, usage: { calls: 1, cost: 0 } };
  const find = { kind: "extract", from: "both", fields: { it: ALL.a } };
  const run = async (...texts) =>
    (await runSteps({ find }, { source: await mailWith(texts.map((text) => file(text))), ports: { model: { ask } } }))
      .state;
  expect((await run("K úhradě 5 Kč", "Total $96.00")).variables.it).toBeUndefined();
  expect(asked).toEqual([]);
  expect((await run("Gesamt 96.00")).variables.it).toEqual({ value: 96, origin: "model", verbatim: true });
  expect(asked).toEqual([{ attachments: ["Gesamt 96.00"] }]);
});
