import { plainKey } from "#engine/steps/keys.ts";
import type { Order, OrderField } from "#engine/steps/order-fields.ts";
import type { LookupTable } from "#features/tables/schema.ts";
import { plainOrder } from "./plain-order.ts";

/** A field's other names as a column, the surest first. */
const COLUMNS: Partial<Record<OrderField, string>> = {
  number: "order_number order order_no order_id cislo_objednavky objednavka cislo code kod id",
  status: "order_status stav_objednavky stav status_name",
  ordered_on: "ordered ordered_at order_date created created_at datum_objednavky objednano vytvoreno date datum",
  shipped_on: "shipped shipped_at dispatched datum_odeslani odeslano",
  delivered_on: "delivered delivered_at delivery_date datum_doruceni doruceno",
  total: "order_total celkem cena_celkem castka",
  currency: "mena",
  paid: "zaplaceno",
  items: "item products product goods polozky polozka zbozi",
  carrier: "dopravce",
  tracking_number: "tracking cislo_zasilky zasilka",
  tracking_url: "tracking_link odkaz_na_zasilku sledovani_zasilky",
};

/** An order's lines may differ in these. */
const LISTED: OrderField[] = ["items", "tracking_number"];

type Shape = Pick<LookupTable, "key" | "columns" | "addressColumn">;

/** The name must say so, since a table of returns or invoices also has order numbers and statuses. */
export function holdsOrders(table: Shape): boolean {
  const named = /^(?:.+_)?(?:orders|objednavky)(?:_\d+)*$|^objednavky_/.test(table.key);
  return named && table.addressColumn !== null && columnFor("number", table) !== undefined;
}

/** Rows with one number are one order. Where they disagree, the field is empty. */
export function ordersIn(table: Shape, rows: Record<string, string>[]): Order[] {
  const cell = (row: (typeof rows)[number], field: OrderField) => row[columnFor(field, table) ?? ""]?.trim() ?? "";
  const numbered = rows.filter((row) => cell(row, "number"));
  return [...Map.groupBy(numbered, (row) => plainKey(cell(row, "number"))).values()].map((lines) =>
    plainOrder((field) => {
      const values = [...new Set(lines.map((line) => cell(line, field)).filter(Boolean))];
      if (field === "number") return values[0] ?? "";
      return values.length === 1 || LISTED.includes(field) ? values.join(", ") : "";
    }),
  );
}

function columnFor(field: OrderField, { columns, addressColumn }: Shape): string | undefined {
  if (field === "email") return addressColumn ?? undefined;
  const joined = (name: string) => name.replaceAll("_", "");
  const names = [field, ...(COLUMNS[field]?.split(" ") ?? [])].map(joined);
  return names.flatMap((name) => columns.filter(({ key }) => joined(key) === name))[0]?.key;
}
