import type { MailboxSettings } from "./schema.ts";

export function defaultSettings(): MailboxSettings {
  return {
    senderName: "",
    signature: "",
    aliases: [],
    groups: [],
    forms: [],
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    businessHours: { days: [1, 2, 3, 4, 5], from: "09:00", to: "17:00" },
    autoSendsPerHour: 100,
    autoSendsPerAddress: 3,
    folders: { sent: "", drafts: "", archive: "" },
    fileSent: true,
    mirrorDrafts: false,
    whenSettled: "nothing",
    sendsPerMinute: null,
  };
}
