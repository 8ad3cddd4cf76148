import { rowsIn } from "#engine/steps/answer.ts";
import type { HttpLookup, Row } from "#engine/steps/ports.ts";
import type { Store } from "#platform/db/store.ts";
import { webAddress } from "#platform/net/fetch.ts";
import { type JsonRequest, requestJson } from "#platform/net/json-request.ts";
import { ownRows } from "./own-rows.ts";

/** The rows of a server's answer that this address may see. */
export async function httpRows(
  store: Store | undefined,
  address: string,
  lookup: HttpLookup & JsonRequest,
): Promise<Row[]> {
  const { resultField, addressField, ...request } = lookup;
  const rows = rowsIn((await requestJson(store, request)).answer, resultField);
  return addressField === null ? rows : ownRows(rows, { address, addressField, host: webAddress(request.url).host });
}
