import { shopify } from "./shopify.ts";
import { shoptet } from "./shoptet.ts";
import { woocommerce } from "./woocommerce.ts";

export const VENDORS = { shopify, woocommerce, shoptet };

export type VendorName = keyof typeof VENDORS;
export const VENDOR_NAMES = Object.keys(VENDORS) as VendorName[];
