import type { Vendor } from "./vendor.ts";

const FIELDS =
  "id,number,status,currency,total,billing,date_created_gmt,date_paid_gmt,date_completed_gmt,line_items,meta_data";

/** The REST API, version 3. It has no filter by address, and `search` also matches parts of names, streets and goods. */
export const woocommerce: Vendor = {
  title: "WooCommerce",
  pasted: [[/\/wp-(?:admin|json|login\.php)\b.*/, ""]],
  signIn: { withId: { use: "basic" } },
  list: {
    path: `/wp-json/wc/v3/orders?_fields=${FIELDS}&orderby=date&order=desc&per_page=50&page={{ page | default: 1 }}
      {%- if address %}&search={{ address | url_encode }}{% endif %}`,
  },
  nextPage: `{% assign now = page | default: 1 | plus: 0 %}{% assign last = headers["x-wp-totalpages"] | plus: 0 %}
    {% if last > now %}{{ now | plus: 1 }}{% endif %}`,
  // WooCommerce itself keeps no tracking. Its Shipment Tracking extension, and others after it, keep it here.
  shared: `{% assign tracked = meta_data | find: "key", "_wc_shipment_tracking_items" %}
    {% assign parcels = tracked.value | where: "tracking_number" %}`,
  fields: {
    id: "{{ id }}",
    number: `{% unless status == "checkout-draft" or status == "auto-draft" or status == "trash" %}{{ number }}{% endunless %}`,
    email: "{{ billing.email }}",
    status: `{% case status %}
      {% when "pending", "failed" %}awaiting payment
      {% when "processing" %}being prepared
      {% when "completed" %}{% if parcels.size > 0 %}shipped{% else %}completed{% endif %}
      {% else %}{{ status | replace: "-", " " }}{% endcase %}`,
    ordered_on: "{% if date_created_gmt %}{{ date_created_gmt }}Z{% endif %}",
    shipped_on: "{% if date_completed_gmt %}{{ date_completed_gmt }}Z{% endif %}",
    total: "{{ total }}",
    currency: "{{ currency }}",
    paid: "{% if date_paid_gmt %}yes{% else %}no{% endif %}",
    items:
      "{% for item in line_items %}{{ item.quantity }} × {{ item.name }}{% unless forloop.last %}, {% endunless %}{% endfor %}",
    carrier: "{{ parcels.last.custom_tracking_provider | default: parcels.last.tracking_provider }}",
    tracking_number: `{{ parcels | map: "tracking_number" | join: ", " }}`,
    tracking_url: `{{ parcels | map: "custom_tracking_link" | join: " " }}`,
  },
};
