import type { Vendor } from "./vendor.ts";

const header = "X-Shopify-Access-Token";

/** The sizes keep it under the 1,000 points that one query may cost. */
const query = `query Orders($search: String, $after: String) {
  orders(first: 20, after: $after, query: $search, sortKey: CREATED_AT, reverse: true) {
    nodes {
      id name email createdAt cancelledAt displayFinancialStatus displayFulfillmentStatus
      currentTotalPriceSet { presentmentMoney { amount currencyCode } }
      lineItems(first: 20) { nodes { name currentQuantity } pageInfo { hasNextPage } }
      fulfillments(first: 10) { status displayStatus createdAt deliveredAt trackingInfo { company number url } }
    }
    pageInfo { hasNextPage endCursor }
  }
}`;

/** The GraphQL Admin API. Shopify serves a retired version as its oldest supported one. */
export const shopify: Vendor = {
  title: "Shopify",
  pasted: [
    [/^https:\/\/admin\.shopify\.com\/store\/([\w-]+).*/, "https://$1.myshopify.com"],
    [/(?<=\/\/[^/]+)\/.*/, ""],
  ],
  signIn: {
    withId: { use: "header", header, tokenPath: "/admin/oauth/access_token" },
    // Apps that were made in the shop's admin, which was possible until 2026, have a lasting token.
    alone: { use: "header", header },
  },
  list: {
    path: "/admin/api/2026-10/graphql.json",
    // Quoted, an address is one phrase, whatever it holds.
    graphql: {
      query,
      variables: { search: "{% if address %}email:{{ address | json }}{% endif %}", after: "{{ page }}" },
    },
    resultField: "data.orders.nodes",
  },
  nextPage: "{% assign info = answer.data.orders.pageInfo %}{% if info.hasNextPage %}{{ info.endCursor }}{% endif %}",
  shared: `{% assign parcels = fulfillments | where: "status", "SUCCESS" %}
    {% assign arrived = parcels | where: "deliveredAt" %}
    {% assign stages = parcels | map: "displayStatus" %}
    {% assign tracking = nil | compact %}
    {% for parcel in parcels %}{% assign tracking = tracking | concat: parcel.trackingInfo %}{% endfor %}
    {% if displayFulfillmentStatus == "FULFILLED" and arrived.size == parcels.size and parcels.size > 0 %}
      {% assign delivered = true %}
    {% endif %}`,
  fields: {
    id: "{{ id }}",
    number: "{{ name }}",
    email: "{{ email }}",
    status: `{% if cancelledAt %}cancelled
      {% elsif displayFinancialStatus == "REFUNDED" %}refunded
      {% elsif delivered %}delivered
      {% elsif stages contains "READY_FOR_PICKUP" %}ready for pickup
      {% elsif stages contains "DELAYED" or stages contains "ATTEMPTED_DELIVERY"
        or stages contains "NOT_DELIVERED" or stages contains "FAILURE" %}delayed
      {% else %}{% case displayFulfillmentStatus %}
        {% when "FULFILLED" %}{% if stages contains "PICKED_UP" %}completed{% else %}shipped{% endif %}
        {% when "FULFILLMENT_NOT_REQUIRED" %}completed
        {% when "PARTIALLY_FULFILLED" %}partly shipped
        {% when "ON_HOLD", "REQUEST_DECLINED" %}on hold
        {% else %}{% if displayFinancialStatus == "PENDING" %}received{% else %}being prepared{% endif %}
      {% endcase %}{% endif %}`,
    ordered_on: "{{ createdAt }}",
    shipped_on: `{{ parcels | map: "createdAt" | sort | last }}`,
    delivered_on: `{% if delivered %}{{ arrived | map: "deliveredAt" | sort | last }}{% endif %}`,
    total: "{{ currentTotalPriceSet.presentmentMoney.amount }}",
    currency: "{{ currentTotalPriceSet.presentmentMoney.currencyCode }}",
    paid: `{% case displayFinancialStatus %}{% when "PAID", "PARTIALLY_REFUNDED", "REFUNDED" %}yes{% else %}no{% endcase %}`,
    items: `{% assign kept = lineItems.nodes | where_exp: "item", "item.currentQuantity > 0" %}
      {% for item in kept %}{{ item.currentQuantity }} × {{ item.name }}{% unless forloop.last %}, {% endunless %}{% endfor -%}
      {% if lineItems.pageInfo.hasNextPage %}, …{% endif %}`,
    carrier: `{{ tracking | map: "company" | compact | uniq | join: ", " }}`,
    tracking_number: `{{ tracking | map: "number" | compact | join: ", " }}`,
    tracking_url: `{{ tracking | map: "url" | compact | join: " " }}`,
  },
};
