import type { OrderField } from "#engine/steps/order-fields.ts";
import type { HttpSecret } from "#platform/net/schema.ts";

/** How a key is presented. */
type SignIn = Pick<HttpSecret, "use"> & Partial<Pick<HttpSecret, "header" | "tokenPath">>;

/** Every text but `query` and `resultField` is a Liquid template. */
export interface ShopRequest {
  /** Follows the shop's address. */
  path: string;
  /** Makes it a POST. A variable that comes out empty is left out. */
  graphql?: { query: string; variables: Record<string, string> };
  resultField?: string;
}

/** All that Sortroom knows about one kind of shop. */
export interface Vendor {
  title: string;
  /** Where every shop of this kind answers. */
  url?: string;
  /** Turns what people copy from their browser into the shop's address. */
  pasted: [RegExp, string][];
  /** For a key that comes with an id, and for one that comes alone. */
  signIn: { withId?: SignIn; alone?: SignIn };
  /** One page of orders. It sees `address`, which is empty in a test, and `page`, which is empty at first. */
  list: ShopRequest;
  /** The next `page`, or nothing. It sees `answer`, `headers` and `page`. */
  nextPage: string;
  /** The rest of one order, where the list gives only a part. It sees that part. */
  detail?: ShopRequest;
  /** Goes before each of the fields, to name what several of them need. */
  shared?: string;
  /** Each sees the shop's own record. One whose number comes out empty is no order. */
  fields: Partial<Record<OrderField, string>>;
}
