import { z } from "zod";
import * as correspondent from "../../data/correspondent.ts";
import { isMailbox } from "../../mail/address.ts";
import { type Download, defineOperation } from "../operation.ts";

const input = z.object({ address: z.string().trim().toLowerCase().refine(isMailbox, "Give one e-mail address") });

export const exportCorrespondent = defineOperation({
  summary: "Downloads all that is stored about one address, as JSON.",
  scope: "admin",
  route: "POST /correspondents/export",
  input,
  audit: ({ address }) => ({ address }),
  async run({ address }, { store }): Promise<Download> {
    const content = JSON.stringify({ address, ...(await correspondent.exportCorrespondent(store, address)) }, null, 2);
    return { download: { name: `${address}.json`, type: "application/json", content } };
  },
});

export const eraseCorrespondent = defineOperation({
  summary:
    "Erases one address's mail, traces, notes, cases and what was learned from it. The mail server and earlier backups keep their copies.",
  scope: "admin",
  route: "POST /correspondents/erase",
  input,
  // Naming them would undo the erasure.
  audit: () => ({}),
  run: async ({ address }, { store }) => ({ conversations: await correspondent.eraseCorrespondent(store, address) }),
});
