import { conflict, invalid, overLimit } from "#platform/base/errors.ts";

type Named = { name: string };

export const keyRefused = ({ name }: Named) =>
  invalid(
    "shop-key-refused",
    `The shop "${name}" does not accept its key.`,
    "In Settings, under Shops, enter a key that may read orders, and the shop’s exact address, with www if it has one.",
    { values: { name } },
  );

export const noOrdersThere = ({ name }: Named) =>
  invalid(
    "shop-not-there",
    `The address of the shop "${name}" does not answer with orders.`,
    "Check the address and the kind of shop in Settings, under Shops.",
    { values: { name } },
  );

export const hidesAddresses = ({ name }: Named) =>
  invalid(
    "shop-hides-addresses",
    `The latest orders of the shop "${name}" have no e-mail address, so no customer would be told about them.`,
    "Allow the key to read customers’ e-mail addresses.",
    { values: { name } },
  );

export const tooManyOrders = ({ name }: Named) =>
  overLimit(
    "shop-too-many-orders",
    `The shop "${name}" finds too many orders for this address to read them all.`,
    "Look the order up in the shop, and write the reply yourself.",
    { values: { name } },
  );

export const nameTaken = (name: string) =>
  conflict("shop-name-taken", `A shop or a secret is already named "${name}".`, "Choose another name.", {
    values: { name },
    field: "name",
  });
