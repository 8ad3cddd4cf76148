import type { Row } from "#engine/steps/ports.ts";
import { leavesOf } from "#platform/base/json.ts";
import { useFormat, useLocale } from "@/app/_i18n/index.ts";
import { useMessages } from "./messages.ts";

const ORDER_DETAILS = [
  "total",
  "items",
  "ordered_on",
  "shipped_on",
  "delivered_on",
  "paid",
  "carrier",
  "tracking_number",
  "tracking_url",
] as const;
const MOST_FIELDS = 40;

export interface RowWords {
  name: string;
  /** What tells it from the others at a glance. */
  gist: string;
  fields: [title: string, value: string][];
}

/** Puts a row into words, leaving out the address that all of the customer's rows share. */
export function useRowWords(address: string) {
  const t = useMessages();
  const format = useFormat();
  const czech = useLocale() === "cs";
  const dated = (text: string) => {
    const at = /^\d{4}-\d\d-\d\d(?:T|$)/.test(text) && Date.parse(text.includes("T") ? text : `${text}T12:00`);
    return at ? format.date(at) : text;
  };

  function ofOrder(order: Row): RowWords {
    const text = (key: string) => dated(String(order[key] ?? ""));
    const said = (key: string) => {
      if (key === "paid") return t("paid", { paid: text(key) });
      return key === "total" && text(key) ? `${text(key)} ${text("currency")}` : text(key);
    };
    return {
      name: text("number"),
      gist: [text(czech ? "status_cs" : "status"), text("ordered_on"), text("items")].filter(Boolean).join(" · "),
      fields: ORDER_DETAILS.flatMap((key) => (said(key) ? [[t(`fields.${key}`), said(key)] as [string, string]] : [])),
    };
  }

  return (row: Row, columns: { key: string; title: string }[] = []): RowWords => {
    if ("status_cs" in row && "ordered_on" in row) return ofOrder(row);
    const fields = leavesOf(row)
      .map(([path, value]): [string, string] => {
        const key = path.join(" ");
        const title = columns.find((column) => column.key === key)?.title ?? key.replaceAll("_", " ");
        return [title, typeof value === "object" ? "" : dated(String(value))];
      })
      .filter(([, value]) => value !== "" && value.toLowerCase() !== address)
      .slice(0, MOST_FIELDS);
    const [name = address, ...others] = fields.map(([, value]) => value);
    return { name, gist: others.slice(0, 3).join(" · "), fields };
  };
}
