import { perform } from "#server/operations/perform.ts";
import { PERSON } from "./app.ts";

export const ORDERS = `Order,E-mail,Status,Total
2026001,dana@example.com,shipped,"1 299,90"
2026002,dana@example.com,being packed,250
2026003,petr@example.cz,delivered,99
`;

export function upload(app, name, input, content, actor = PERSON) {
  return perform(name, input, { store: app.store, actor, upload: [Buffer.from(content)] });
}

export const addTable = (app, content = ORDERS, input = {}) =>
  upload(app, "saveTable", { name: "orders", ...(!input.public && { addressColumn: "e-mail" }), ...input }, content);
