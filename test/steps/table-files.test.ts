import { expect, test } from "vitest";
import { readTable } from "#features/tables/read-table.ts";
import { hostFrom, isListed, isPublicAddress } from "#platform/net/addresses.ts";
import { workbook } from "../support/workbook.ts";

async function read(content, options = {}) {
  const { columns, rows } = await readTable(Buffer.from(content), options);
  return [columns.map(({ key }) => key), ...rows];
}

const TABLE = [
  ["cislo", "e_mail", "cena"],
  ["007", "žofie@example.cz", "1,5"],
  ["008", "petr@example.cz", "2,25"],
];
const rows = (separator) =>
  TABLE.slice(1)
    .map((row) => row.join(separator))
    .join("\n");

test.each([
  ["commas and quotes", 'Číslo,E-mail,Cena\n007,žofie@example.cz,"1,5"\n008,petr@example.cz,"2,25"'],
  ["semicolons and a byte-order mark", `\ufeffČÍSLO;E-MAIL;CENA\r\n${rows(";")}\r\n`],
  ["tabs and padding", ` Číslo \tE-mail\tCena\n${rows(" \t\u00a0")}`],
  ["titles and empty rows", `Objednávky, březen\nExport:;12. 3. 2026;\n;;\nČíslo;E-mail;Cena\n\n${rows(";")}\n;;\n`],
  ["Excel's separator line and empty columns", `sep=;\n;Číslo;E-mail;Cena;\n;${rows(";").replace("\n", ";\n;")};`],
  [
    "a repeated header and guarded zeros",
    'Číslo;E-mail;Cena\n="007";žofie@example.cz;1,5\nČíslo;E-mail;Cena\n008;petr@example.cz;2,25',
  ],
])("a file with %s reads like a clean one", async (_name, content) => {
  expect(await read(content)).toEqual(TABLE);
});

test("a spreadsheet's errors and mangled numbers count as empty, so no customer is told them", async () => {
  const [, row] = await read("a;b;c;d;e;f\n#DIV/0!;#HODNOTA!;#N/A;NULL;4,01235E+12;#2026");
  expect(row).toEqual(["", "", "", "", "", "#2026"]);
});

test("text that is not UTF-8 is read only once its encoding is named", async () => {
  const bytes = Buffer.from("M\xecsto;Stav\nPlze\xf2;odesl\xe1no", "latin1");
  await expect(read(bytes)).rejects.toThrow("Choose the encoding");
  expect(await read(bytes, { encoding: "windows-1250" })).toEqual([
    ["mesto", "stav"],
    ["Plzeň", "odesláno"],
  ]);
});

test("a workbook gives its first real table, with dates and numbers as Excel shows them", async () => {
  const file = workbook({
    Notes: [["Read me"]],
    Orders: [["March"], [], ["Order", "Total", "Sent"], [2026001, 0.1 + 0.2, [46093, 14]]],
  });
  expect(await read(file)).toEqual([
    ["order", "total", "sent"],
    ["2026001", "0.3", "2026-03-12"],
  ]);
  await expect(read(file, { sheet: "Stock" })).rejects.toThrow("Notes, Orders");
});

const shown = async (cell, options = {}) =>
  (
    await read(
      workbook(
        {
          Sheet: [
            ["Name", "Value"],
            ["it", cell],
          ],
        },
        options,
      ),
    )
  )[1][1];

test.each([
  [[0.3958333333333333, 20], "9:30"],
  [[0.5833333333333334, "h:mm AM/PM"], "2:00 PM"],
  [[1.5, "[h]:mm"], "36:00"],
  [[1001, "00000"], "01001"],
  [[60200, "000\\ 00"], "602 00"],
  [[17, '"WEB-"0000'], "WEB-0017"],
  [[0.215, 10], "21.50%"],
  [[1299.9, '"$"#,##0.00'], "$1,299.90"],
  [[1299.9, '#,##0.00\\ "Kč"'], "1 299,90 Kč"],
  [[-5, "0.00;[Red]\\-0.00"], "-5.00"],
  [[46093, "d\\.m\\.yyyy"], "12.3.2026"],
  [[46093, "[$-405]d\\. mmmm yyyy"], "12. březen 2026"],
  [[46093.75, 22], "2026-03-12 18:00"],
  [[8594001234567, 49], "8594001234567"],
  [8594001234567, "8594001234567"],
  [{ type: "n", xml: "<f>A1*2</f><v>84</v>" }, "84"],
  [{ type: "str", xml: "<f>A1&amp;B1</f><v>R&amp;D_x000D_</v>" }, "R&D"],
  [{ type: "n", xml: "<f>A1*2</f><v></v>" }, ""],
  [{ type: "e", xml: "<f>1/0</f><v>#DIV/0!</v>" }, ""],
  [{ type: "b", xml: "<v>1</v>" }, "TRUE"],
  [{ type: "d", xml: "<v>2026-03-12T00:00:00</v>" }, "2026-03-12"],
])("the cell %j reads %j, as in Excel", async (cell, text) => {
  expect(await shown(cell)).toBe(text);
});

test("a workbook that counts from 1904 moves its dates, and neither its durations nor its numbers", async () => {
  const cells = [[44631, 14], [1.5, "[h]:mm"], 44631];
  expect(await Promise.all(cells.map((cell) => shown(cell, { from1904: true })))).toEqual([
    "2026-03-12",
    "36:00",
    "44631",
  ]);
});

test("a shared string is read whole, without its pronunciation", async () => {
  const strings = '<si><t/></si><si><r><t xml:space="preserve">Tea </t></r><r><t>pot</t></r><rPh><t>ti</t></rPh></si>';
  expect(await shown({ type: "s", xml: "<v>1</v>" }, { strings })).toBe("Tea pot");
});

test("a merged cell belongs to all its rows, and a merged title is still no header", async () => {
  const Orders = [["March orders"], ["Order", "Item", "Note"], [501, "Pot", "Gift"], [null, "Cup"], [], [502, "Tin"]];
  expect(await read(workbook({ Orders }, { merged: ["A1:C1", "A3:A5", "C3:C1048576"] }))).toEqual([
    ["order", "item", "note"],
    ["501", "Pot", "Gift"],
    ["501", "Cup", "Gift"],
    ["502", "Tin", "Gift"],
  ]);
});

test("a table is read in the encoding that its byte-order mark declares, whatever was chosen before", async () => {
  const little = Buffer.from("\ufeffMěsto\tStav\r\nPlzeň\todesláno", "utf16le");
  for (const bytes of [little, Buffer.from(little).swap16()]) {
    expect((await read(bytes))[1]).toEqual(["Plzeň", "odesláno"]);
    expect((await read(bytes, { encoding: "windows-1250" }))[1]).toEqual(["Plzeň", "odesláno"]);
  }
  expect((await read("a;b\n<meta charset=koi8-r>;Plzeň"))[1][1]).toBe("Plzeň");
});

test.each([
  ["a,b\n1,2\n3,4,5\n6,7", "Row 3 has 3 cells"],
  ['a,b\n1,"open\n3,4', "Row 2 has a quotation mark"],
  ["1,dana@example.com\n2,petr@example.cz", "Add a header row"],
  ["a,b\n", "no rows"],
  ["", "no rows"],
  ["<!doctype html><p>Sign in, please", "web page"],
  ["PK\x03\x04 cut off", "damaged"],
])("%j is refused with the cause", async (content, cause) => {
  await expect(read(content)).rejects.toThrow(cause);
});

test("only addresses on the public internet count as public", () => {
  const inside =
    "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: fe80::1 fd00::1 ::ffff:10.0.0.1 ::a00:1 64:ff9b::a00:1 2002:a00:1:: nonsense";
  expect(inside.split(" ").filter(isPublicAddress)).toEqual([]);
  expect(["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"].every(isPublicAddress)).toBe(true);
});

test("allowing a host allows neither its other ports nor names that look like it", () => {
  const hosts = [" HTTP://ERP.lan/api ", "10.0.0.5:8080"].map(hostFrom);
  const listed = (url) => isListed(new URL(url), hosts);
  expect(["https://erp.lan/x", "http://10.0.0.5:8080"].map(listed)).toEqual([true, true]);
  expect(["http://erp.lan:5432", "http://erp.lan.example", "http://10.0.0.5"].map(listed)).toEqual([
    false,
    false,
    false,
  ]);
});
