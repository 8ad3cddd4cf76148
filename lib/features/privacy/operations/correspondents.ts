import { z } from "zod";
import { type Download, defineOperation } from "#core/operations/operation.ts";
import { isMailbox } from "#engine/mail/address.ts";
import { eraseCorrespondent as erase } from "../erasure/erase.ts";
import { exportCorrespondent as exportAll } from "../erasure/export.ts";

const input = z.object({ address: z.string().trim().toLowerCase().refine(isMailbox, "Give one e-mail address") });

export const exportCorrespondent = defineOperation({
  title: "Correspondent's data exported",
  summary: "Downloads all that is stored about one address, as JSON.",
  scope: "admin",
  route: "POST /correspondents/export",
  input,
  audit: ({ address }) => ({ address }),
  async run({ address }, { store }): Promise<Download<"application/json">> {
    const content = JSON.stringify({ address, ...(await exportAll(store, address)) }, null, 2);
    return { download: { name: `${address}.json`, type: "application/json", content } };
  },
});

export const eraseCorrespondent = defineOperation({
  title: "Correspondent erased",
  summary:
    "Erases one address's mail and all that came of it, and takes the address out of other people's mail and drafts. `remains` lists what in Sortroom still holds it. The mail server keeps its copies.",
  scope: "admin",
  route: "POST /correspondents/erase",
  input,
  // Naming them would undo the erasure.
  audit: () => ({}),
  run: ({ address }, { store }) => erase(store, address),
});
