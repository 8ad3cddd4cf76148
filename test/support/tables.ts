import { strToU8, zipSync } from "fflate";
import { perform } from "../../lib/operations/perform.ts";
import { PERSON } from "./app.ts";

export const ORDERS = `Order,E-mail,Status,Total
2026001,dana@example.com,shipped,"1 299,90"
2026002,dana@example.com,being packed,250
2026003,petr@example.cz,delivered,99
`;

export function upload(app, name, input, content) {
  return perform(name, input, { store: app.store, actor: PERSON, upload: [Buffer.from(content)] });
}

export const addTable = (app, content = ORDERS, input = {}) =>
  upload(app, "saveTable", { name: "orders", ...(!input.public && { addressColumn: "e-mail" }), ...input }, content);

/** A minimal workbook. A cell is text, a number, or `{day}` for a date as Excel stores it. */
export function workbook(sheets) {
  const main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
  const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const cell = (value, place) => {
    if (typeof value === "string") return `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`;
    return value.day ? `<c r="${place}" s="1"><v>${value.day}</v></c>` : `<c r="${place}"><v>${value}</v></c>`;
  };
  const row = (cells, at) =>
    `<row r="${at + 1}">${cells.map((one, column) => cell(one, "ABCDEFGH"[column] + (at + 1))).join("")}</row>`;
  const all = Object.entries(sheets).map(([name, rows], at) => ({ name, rows, id: at + 1 }));
  const files = {
    "xl/workbook.xml": `<workbook ${main} xmlns:r="${relations}"><sheets>${all.map(({ name, id }) => `<sheet name="${name}" sheetId="${id}" r:id="r${id}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${all.map(({ id }) => `<Relationship Id="r${id}" Type="${relations}/worksheet" Target="worksheets/sheet${id}.xml"/>`).join("")}<Relationship Id="s" Type="${relations}/styles" Target="styles.xml"/></Relationships>`,
    "xl/styles.xml": `<styleSheet ${main}><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
    ...Object.fromEntries(
      all.map(({ rows, id }) => [
        `xl/worksheets/sheet${id}.xml`,
        `<worksheet ${main}><sheetData>${rows.map(row).join("")}</sheetData></worksheet>`,
      ]),
    ),
  };
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])));
}
