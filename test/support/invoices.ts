import MailComposer from "nodemailer/lib/mail-composer";
import { OUR_ADDRESS } from "./mail.ts";
import { pdfOf } from "./pdf.ts";

/** A page with each text at its `x` and its line, drawn in the order given. */
export const pageOf = (...texts) =>
  Buffer.from(texts.map(([x, line, text]) => `BT /F1 10 Tf ${x} ${800 - 14 * line} Td (${text}) Tj ET`).join("\n"));

/** As accounting programs draw it: the form first, and then what is filled in. */
export const INVOICE = pdfOf([
  pageOf(
    ...["Datum vystaveni:", "Datum splatnosti:", "Variabilni symbol:"].map((label, line) => [300, line + 2, label]),
    ...["Zaklad", "DPH 21 %", "Celkem k uhrade"].map((label, line) => [300, line + 9, label]),
    [300, 0, "FAKTURA c. 2026-0042"],
    ...["10. 3. 2026", "24. 3. 2026", "20260042"].map((value, line) => [450, line + 2, value]),
    ...["10 000,00", "2 100,00", "12 100,00 Kc"].map((value, line) => [450, line + 9, value]),
  ),
]);

export const mailWith = (attachments, more = {}) =>
  new MailComposer({
    from: "eva@supplier.example",
    to: OUR_ADDRESS,
    subject: "Invoice",
    text: "Attached.",
    attachments,
    ...more,
  })
    .compile()
    .build();

export const TO_ACCOUNTANT = {
  find: {
    kind: "extract",
    from: "attachments",
    fields: { amount: { type: "amount-due" }, due: { type: "due-date" } },
    askModel: false,
    next: "pass",
  },
  pass: {
    kind: "forward",
    to: "books@accountant.example",
    note: "Please pay {{ amount | money }} by the date of {{ due | long_date }}.",
    send: "automatic",
  },
};
