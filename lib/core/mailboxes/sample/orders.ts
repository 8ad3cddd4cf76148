import { DAY } from "#platform/base/time.ts";

const COLUMNS = [
  "Order",
  "E-mail",
  "Status",
  "Items",
  "Total",
  "Currency",
  "Ordered",
  "Shipped",
  "Delivered",
  "Tracking",
];

/** The days are how long ago it was ordered, shipped and delivered. */
const ORDERS: [number: number, address: string, items: string, total: string, ...days: number[]][] = [
  [20266, "dreyes@webpost.example", "1 × Canvas apron, M", "34.00", 29, 28, 25],
  [20291, "priya@ramanstudio.example", "1 × Wool throw, moss", "119.00", 15, 14, 11],
  [20298, "nora.lindqvist@nordmail.example", "1 × Rattan lampshade", "68.00", 14, 12, 9],
  [20302, "simona.kralova@dopis.example", "1 × Lněné povlečení 140 × 200", "139.00", 13, 12, 10],
  [20310, "j.pokorna@schranka.example", "1 × Lněný ubrus", "72.00", 12, 10, 8],
  [20333, "jonas.keller@webpost.example", "2 × Oak board", "96.00", 11, 9],
  [20377, "m.oyelaran@mailhouse.example", "1 × Stoneware teapot, 4 × Cup", "104.00", 6, 3, 0],
  [20388, "bara.vesela@schranka.example", "6 × Sklenice na víno", "84.00", 5, 1],
  [20395, "simek.petr@schranka.example", "1 × Litinová pánev 28 cm", "79.00", 5, 2],
  [20409, "nora.lindqvist@nordmail.example", "2 × Linen cushion", "58.00", 4, 1],
  [20418, "hannah.whitlock@postbox.example", "1 × Linen duvet set", "149.00", 4, 1],
  [20421, "ruth.a@nordmail.example", "2 × Candlestick", "46.00", 0],
];

/** The sample shop's orders, as it would export them today. */
export function sampleOrders(statuses: [preparing: string, shipped: string, delivered: string]): string {
  const dayOf = (ago: number | undefined) =>
    ago === undefined ? "" : new Date(Date.now() - ago * DAY).toISOString().slice(0, 10);
  const rows = ORDERS.map(([number, address, items, total, ...days]) => {
    const tracking = days.length > 1 ? `JH${number}CZ` : "";
    const dates = [0, 1, 2].map((at) => dayOf(days[at]));
    return [number, address, statuses[days.length - 1], items, total, "EUR", ...dates, tracking];
  });
  return [COLUMNS, ...rows].map((row) => row.join(";")).join("\n");
}
