import { z } from "zod";
import { isAddress } from "#engine/mail/address.ts";
import { PRIORITIES } from "#engine/steps/triage.ts";
import { LOCALES } from "#platform/base/languages.ts";

export const address = z
  .string()
  .trim()
  .toLowerCase()
  .refine(isAddress, "Write one e-mail address, such as help@example.org");

const line = z
  .string()
  .trim()
  .max(300)
  .regex(/^\P{Cc}*$/u, "Write it on one line");

export const server = z.object({
  host: line
    .toLowerCase()
    .regex(
      /^(?:[\p{L}\p{N}._-]+|[\da-f]*:[\da-f]*:[\da-f:]*)$/u,
      "Write only the server's name, such as imap.example.org",
    ),
  port: z.number().int().min(1).max(65_535),
  tls: z.boolean(),
  user: line,
});

export const timeZone = z.string().refine(isTimeZone, "Name a time zone such as Europe/Prague");

const addresses = z.array(address).max(200);
const clock = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, "Write a time such as 09:00");
const cap = z.number().int().min(0).max(1_000_000);

export const holidayPlace = z
  .string()
  .regex(/^(?:none|[A-Z]{2}(?:-[\p{L}\d]+){0,2})$/u, "Name a country or a region, such as CZ or DE-BY, or none");

const hours = { from: clock, to: clock };
const closedDays = z
  .strictObject({ from: z.iso.date(), to: z.iso.date(), name: line.optional() })
  .refine(({ from, to }) => from <= to, { error: "The last day cannot come before the first", path: ["to"] });

const businessHours = z.object({
  days: z.array(z.number().int().min(1).max(7)).max(7),
  ...hours,
  byDay: z.record(z.string().regex(/^[1-7]$/), z.array(z.strictObject(hours)).min(1).max(4)).optional(),
  holidays: holidayPlace.optional(),
  closed: z.array(closedDays).max(200).optional(),
});

export const settings = z.strictObject({
  senderName: line,
  signature: z.string().max(5000),
  style: z.string().trim().max(2000),
  aliases: addresses,
  groups: addresses,
  forms: addresses,
  timeZone,
  businessHours,
  replyTargets: z
    .array(
      z.strictObject({
        category: line.min(1).optional(),
        priority: z.enum(PRIORITIES).optional(),
        hours: z.number().min(0.25).max(1000).describe("Business hours"),
      }),
    )
    .max(100),
  autoSendsPerHour: cap,
  autoSendsPerAddress: cap,
  folders: z
    .object({ sent: line, drafts: line, archive: line })
    .refine(({ sent, drafts }) => !/^inbox$/i.test(sent) && !/^inbox$/i.test(drafts) && (!sent || sent !== drafts), {
      error: "INBOX, Sent and Drafts must be three different folders",
      path: ["sent"],
    }),
  fileSent: z.boolean(),
  mirrorDrafts: z.boolean(),
  whenSettled: z.enum(["nothing", "mark-read", "archive"]),
  sendsPerMinute: cap.min(1).nullable(),
  sendsPerHour: cap.min(1).nullable(),
  sendsPerDay: cap.min(1).nullable(),
  authservId: line.toLowerCase().regex(/^[\w.-]*$/, "Write only the server's name, such as mx.example.org"),
});

export const language = z.enum(LOCALES);

function isTimeZone(name: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone: name }));
  } catch {
    return false;
  }
}
