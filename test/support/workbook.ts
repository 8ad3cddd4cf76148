import { strToU8, zipSync } from "fflate";

export const zipOf = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])));

/**
 * A minimal workbook. A cell is text, a number, null, `[number, format]` with a format's code or built-in id, or
 * `{ type, xml }` for what Excel writes inside it. `strings` is the XML of its shared strings.
 */
export function workbook(sheets, { merged = [], from1904 = false, strings = "" } = {}) {
  const main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
  const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const formats = [
    ...new Set(
      Object.values(sheets)
        .flat(2)
        .filter(Array.isArray)
        .map(([, format]) => format),
    ),
  ];
  const cell = (value, place) => {
    if (value === null) return "";
    if (typeof value === "string") return `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`;
    if (value.xml) return `<c r="${place}" t="${value.type}">${value.xml}</c>`;
    const [number, format] = [value].flat();
    return `<c r="${place}" s="${formats.indexOf(format) + 1}"><v>${number}</v></c>`;
  };
  const row = (cells, at) =>
    `<row r="${at + 1}">${cells.map((one, column) => cell(one, "ABCDEFGH"[column] + (at + 1))).join("")}</row>`;
  const all = Object.entries(sheets).map(([name, rows], at) => ({ name, rows, id: at + 1 }));
  const idOf = (format, at) => (typeof format === "number" ? format : 164 + at);
  const codeOf = (format, at) =>
    typeof format === "number"
      ? ""
      : `<numFmt numFmtId="${idOf(format, at)}" formatCode="${format.replaceAll('"', "&quot;")}"/>`;
  const merges = merged.map((ref) => `<mergeCell ref="${ref}"/>`).join("");
  return zipOf({
    "xl/workbook.xml": `<workbook ${main} xmlns:r="${relations}"><workbookPr date1904="${Number(from1904)}"/><sheets>${all.map(({ name, id }) => `<sheet name="${name}" sheetId="${id}" r:id="r${id}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${all.map(({ id }) => `<Relationship Id="r${id}" Type="${relations}/worksheet" Target="worksheets/sheet${id}.xml"/>`).join("")}<Relationship Id="s" Type="${relations}/styles" Target="styles.xml"/><Relationship Id="t" Type="${relations}/sharedStrings" Target="/xl/sharedStrings.xml"/></Relationships>`,
    "xl/styles.xml": `<styleSheet ${main}><numFmts>${formats.map(codeOf).join("")}</numFmts><cellStyleXfs><xf numFmtId="9"/></cellStyleXfs><cellXfs><xf numFmtId="0"/>${formats.map((format, at) => `<xf numFmtId="${idOf(format, at)}"/>`).join("")}</cellXfs></styleSheet>`,
    "xl/sharedStrings.xml": `<sst ${main}>${strings}</sst>`,
    ...Object.fromEntries(
      all.map(({ rows, id }) => [
        `xl/worksheets/sheet${id}.xml`,
        `<worksheet ${main}><sheetData>${rows.map(row).join("")}</sheetData><mergeCells>${merges}</mergeCells></worksheet>`,
      ]),
    ),
  });
}
