import type { Vendor } from "./vendor.ts";

/** The private API of Shoptet Premium. The token says which shop is meant. */
export const shoptet: Vendor = {
  title: "Shoptet",
  url: "https://api.myshoptet.com",
  pasted: [[/(?<=\/\/[^/]+)\/.*/, ""]],
  signIn: { alone: { use: "header", header: "Shoptet-Private-API-Token" } },
  list: {
    path: "/api/orders?page={{ page | default: 1 }}{% if address %}&email={{ address | url_encode }}{% endif %}",
    resultField: "data.orders",
  },
  nextPage: "{% assign at = answer.data.paginator %}{% if at.page < at.pageCount %}{{ at.page | plus: 1 }}{% endif %}",
  detail: { path: "/api/orders/{{ code | url_encode }}?include=notes", resultField: "data.order" },
  fields: {
    id: "{{ code }}",
    number: "{{ code }}",
    email: "{{ email }}",
    // Shops name their own statuses, so the name is all that says what one means.
    status: `{% if status.id == -3 and notes.trackingNumber != blank %}shipped{% else %}{{ status.name }}{% endif %}`,
    ordered_on: "{{ creationTime }}",
    total: "{{ price.withVat }}",
    currency: "{{ price.currencyCode }}",
    paid: "{% if paid %}yes{% else %}no{% endif %}",
    items: `{% assign kinds = "product bazar service gift gift-certificate generic-item product-set" | split: " " %}
      {% assign goods = items | where_exp: "item", "kinds contains item.itemType" %}
      {% for item in goods %}{{ item.amount | plus: 0 }} × {{ item.name }}
        {%- if item.variantName != blank %} ({{ item.variantName }}){% endif %}{% unless forloop.last %}, {% endunless %}
      {%- endfor %}`,
    carrier: "{{ shipping.name }}",
    tracking_number: "{{ notes.trackingNumber }}",
    tracking_url: "{{ notes.trackingUrl }}",
  },
};
