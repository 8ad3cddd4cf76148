import { expect, test } from "vitest";
import { documentText } from "#features/knowledge/document-text.ts";
import { startApp } from "../support/app.ts";
import { pdfOf } from "../support/pdf.ts";
import { upload } from "../support/tables.ts";
import { zipOf } from "../support/workbook.ts";

const textOf = async (name, bytes) => (await documentText({ name, type: "", bytes })).text;
const inWindows1250 = (text) => Buffer.from(text.replace("ň", "\xf2").replace("š", "\x9a"), "latin1");
const SENTENCE = "Plzeň má košík";

test.each([
  ["a.html", inWindows1250(`<meta charset="windows-1250"><p>${SENTENCE}`)],
  ["a.htm", inWindows1250(`<meta http-equiv="Content-Type" content="text/html; charset=cp1250"><p>${SENTENCE}`)],
  ["a.html", inWindows1250(`<!--${" ".repeat(2000)}--><meta charset="windows-1250"><p>${SENTENCE}`)],
  ["a.xhtml", inWindows1250(`<?xml version="1.0" encoding="windows-1250"?><p>${SENTENCE}</p>`)],
  ["a.txt", Buffer.from(`\ufeff${SENTENCE}`, "utf16le")],
  ["a.md", Buffer.from(`\ufeff${SENTENCE}`, "utf16le").swap16()],
])("%s is read in the encoding that it declares (%#)", async (name, bytes) => {
  expect(await textOf(name, bytes)).toBe(SENTENCE);
});

test("a note that only mentions a meta tag declares nothing, and an undeclared encoding is not guessed", async () => {
  expect(await textOf("a.md", Buffer.from(`<meta charset="koi8-r"> ${SENTENCE}`))).toContain(SENTENCE);
  await expect(textOf("a.html", inWindows1250(SENTENCE))).rejects.toThrow("Choose the encoding");
});

test("a Word file keeps its headings and its tables' rows, and a damaged one is refused by name", async () => {
  const paragraph = (text, style = "") => `<w:p><w:pPr>${style}</w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`;
  const row = (...cells) => `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join("")}</w:tr>`;
  const body = `${paragraph("Postage", '<w:pStyle w:val="Heading1"/>')}<w:tbl>${row("Brno", "79")}${row("Wien", "190")}</w:tbl>`;
  const file = zipOf({
    "word/document.xml": `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
  });
  expect(await textOf("Postage.DOCX", file)).toBe("# Postage\n\nBrno 79\nWien 190");
  await expect(textOf("Postage.docx", file.subarray(0, 80))).rejects.toThrow("Postage.docx is damaged");
});

test("a word that is split at the end of a line or a page is found whole, and a compound by its parts", async () => {
  const app = await startApp();
  const lines = (...texts) =>
    Buffer.from(`BT /F1 12 Tf 72 720 Td ${texts.map((text) => `(${text}) Tj 0 -14 Td`).join(" ")} ET`);
  const pdf = pdfOf([lines("Every kettle has a guar-", "antee and a money-", "back promise for its ther-"), "mostat."]);
  await upload(app, "uploadKnowledge", { name: "terms.pdf" }, pdf);
  await upload(app, "uploadKnowledge", { name: "pasted.txt" }, "We descale on re\u00ad\r\nquest.");
  for (const q of ["guarantee", "money", "thermostat", "request"])
    expect([q, (await app.call("searchKnowledge", { q })).items.length]).toEqual([q, 1]);
});
