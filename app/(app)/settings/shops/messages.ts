import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("shops", {
  title: "Shops",
  description:
    "Flows answer from a connected shop’s orders. A customer learns only of those placed with their own address.",
  connect: "Connect a shop",
  emptyTitle: "No shop is connected",
  emptyHelp: "Connect Shopify, WooCommerce or Shoptet. For any other shop, upload a table named Orders under Tables.",
  kind: "Kind of shop",
  submit: "Connect",
  test: "Test",
  works: "The connection works. This is how flows see one of the orders:",
  worksEmpty: "The connection works, but the shop shows no orders yet.",
  unreadable: "Enter the key again",
  disconnectOne: "Disconnect {name}",
  askToDisconnect: "Disconnect {name}?",
  disconnectHelp: "Sortroom forgets the key. Nothing changes in the shop.",
  shopify: {
    help: "In Shopify’s Dev Dashboard, create an app with the scope read_orders, and install it in your store. Its Settings show the client ID and secret.",
    url: "Store’s address",
    keyId: "Client ID",
    keyIdHint: "Leave it empty if you have an older app’s access token.",
    key: "Client secret or access token",
  },
  woocommerce: {
    help: "In WordPress, open WooCommerce, Settings, Advanced, REST API, and add a key with Read permission.",
    url: "Shop’s address",
    keyId: "Consumer key",
    key: "Consumer secret",
  },
  shoptet: {
    help: "Create a private API token in the shop’s administration. It needs Shoptet Premium; on other plans, add the export of orders under Tables.",
    url: "API address",
    key: "Private API token",
  },
  fields: {
    number: "Number",
    status: "Status",
    ordered_on: "Ordered",
    total: "Total",
    items: "Items",
    tracking_number: "Tracking number",
  },
});
