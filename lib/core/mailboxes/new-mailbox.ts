import { newId } from "#platform/base/id.ts";
import { defaultSettings } from "./defaults.ts";
import type { Mailbox } from "./schema.ts";

export function newMailbox(address: string): Mailbox {
  return {
    id: newId(),
    address,
    source: "browser",
    flowId: null,
    settings: defaultSettings(),
    createdAt: Date.now(),
    lastSyncAt: null,
    problem: null,
    sendOutage: null,
    removedAt: null,
  };
}
