import { expect, onTestFinished, test } from "vitest";
import { toSmtpAccount } from "#core/mailboxes/accounts.ts";
import { failedOutcome } from "#core/outbox/smtp-problems.ts";
import { DAY, HOUR } from "#platform/base/time.ts";
import { startApp } from "../support/app.ts";
import { mailFrom } from "../support/mail.ts";
import {
  ANSWERS_ITSELF,
  appOn,
  DRAFTS_A_REPLY,
  eventually,
  poseAs,
  serverFor,
  wrongClock,
} from "../support/mailbox.ts";
import { startSmtpServer } from "../support/smtp-server.ts";

const customers = (count) => Array.from({ length: count }, (_, number) => ({ from: `n${number}@example.com` }));
const stateOf = (app) => async () => (await app.call("listMailboxes")).items[0];

async function replyTo(from, { smtpUtf8 }) {
  const smtp = await startSmtpServer({ smtpUtf8 });
  onTestFinished(smtp.stop);
  let wire = "";
  smtp.onBytes = (bytes) => {
    wire += bytes;
  };
  const env = { SORTROOM_SMTP_URL: smtp.url, SORTROOM_ADDRESS: "info@žehlírna.example" };
  const app = await startApp({ flow: DRAFTS_A_REPLY, env });
  await app.receive({ from });
  await app.approve((await app.pendingDrafts())[0]);
  await app.settle();
  return { wire, draft: (await app.drafts())[0] };
}

test("a server without SMTPUTF8 gets accented domains in punycode", async () => {
  const { wire, draft } = await replyTo("ota@pekařství.example", { smtpUtf8: false });
  expect(wire).toMatch(/MAIL FROM:<info@xn--[\w-]+\.example>.*RCPT TO:<ota@xn--[\w-]+\.example>/s);
  expect(wire).not.toMatch(/[^\0-~]/);
  expect(draft.status).toBe("sent");
});

test("accents before the @ need SMTPUTF8, and fail clearly without it", async () => {
  expect((await replyTo("jiří@example.com", { smtpUtf8: true })).wire).toMatch(/SMTPUTF8.*RCPT TO:<jiří@/s);
  const { wire, draft } = await replyTo("jiří@example.com", { smtpUtf8: false });
  expect(wire).not.toContain("MAIL FROM");
  expect(draft).toMatchObject({ status: "failed", problem: { code: "send-needs-utf8" } });
});

test("a refused SMTP password shows before any reply needs it, and clears when it works again", async () => {
  const app = await appOn(await serverFor());
  app.smtp.password = "changed";
  await app.restart();
  const broken = { healthy: false, cannotSend: true, problem: { code: "smtp-sign-in" } };
  await eventually(stateOf(app)).toMatchObject(broken);
  expect((await app.call("getStatus")).mailboxes).toMatchObject([broken]);
  app.smtp.password = undefined;
  await eventually(stateOf(app)).toMatchObject({ healthy: true, problem: null });
});

test("a password that stops working shows with the first reply that fails", async () => {
  const app = await startApp({ flow: ANSWERS_ITSELF });
  app.smtp.password = "changed";
  await app.receive({});
  await eventually(() => app.drafts("failed")).toHaveLength(1);
  expect(await stateOf(app)()).toMatchObject({ problem: { code: "smtp-sign-in" } });
});

test.each(["530 5.7.0 Authentication required", "554 5.2.252 SendAsDenied; not allowed to send as support"])(
  "after %s the mailbox says that it cannot send, though it signs in, until a mail is accepted",
  async (reply) => {
    const imap = await serverFor();
    const app = await appOn(imap);
    app.smtp.faults = [reply];
    await imap.deliver(mailFrom());
    await eventually(stateOf(app)).toMatchObject({ problem: { code: "send-not-allowed" } });
    await app.restart();
    expect(await stateOf(app)()).toMatchObject({ cannotSend: true });
    await imap.deliver(mailFrom({ from: "eva@example.com" }));
    await eventually(stateOf(app)).toMatchObject({ healthy: true });
  },
);

const outcomeOf = (response) =>
  failedOutcome({ response, responseCode: Number(response.slice(0, 3)), command: "DATA" }, true);

test.each([
  "550 5.4.5 Daily user sending quota exceeded. - gsmtp",
  "550-5.4.5 Daily user sending limit exceeded. For more information on Gmail",
  "550 5.7.1 Daily SMTP relay limit exceeded for user.",
  "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException; Failed to process message",
  "554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException; WASCL UserAction verdict is not None. Actual verdict is RefuseQuota",
  "550 5.1.90 Your message can't be sent because you've reached your daily limit for message recipients",
  "550 5.7.233 Your message can't be sent because your tenant exceeded its daily limit for sending email",
  "550 5.7.1 jana@icloud.com: You have exceeded your daily sending limit. Please try again later.",
  "550 5.4.6 Unusual sending activity detected.",
  "454 Throttling failure: Daily message quota exceeded.",
  "550 Domain shop.example has exceeded the max emails per hour (200/200 (100%)) allowed.",
  "554 5.7.1 <DATA>: Data command rejected: only 10 messages per day",
  "550 5.7.1 Rate limit exceeded",
  "550 Too many messages from this account",
  "550 Quota exceeded",
])("%s is a spent quota", (response) => {
  expect(outcomeOf(response)).toMatchObject({ status: "retry", problem: { code: "send-quota" } });
});

test.each([
  "552 5.2.2 The email account that you tried to reach is over quota.",
  "550 5.2.2 <dana@example.com>: Quota exceeded (mailbox for user is full)",
  "550 Mailbox quota exceeded",
  "552 5.3.4 Message size exceeds fixed limit",
  "552 Your message exceeded Google's message size limits.",
  "550 5.5.3 Too many recipients",
  "550 5.1.1 <daily.limit@quota.example>: No such user",
  "554 5.4.6 Hop count exceeded - possible mail loop",
])("%s is about this mail alone", (response) => {
  expect(outcomeOf(response).status).toBe("failed");
});

test("a spent quota makes the whole mailbox wait, across a restart, and everything leaves afterwards", async () => {
  const clock = wrongClock(0);
  const app = await startApp({ flow: ANSWERS_ITSELF });
  app.smtp.faults = Array(100).fill("550 5.4.5 Daily user sending limit exceeded.");
  await app.receive(customers(30));
  await app.settle();
  await app.restart();
  await app.receive({ from: "late@example.com" });
  await app.settle();
  const waiting = await app.drafts("approved");
  expect(waiting.map(({ problem }) => problem?.code)).toEqual(Array(31).fill("send-quota"));
  expect(app.smtp.faults.length).toBeGreaterThan(85);
  expect(await stateOf(app)()).toMatchObject({ problem: { code: "send-quota" } });

  app.smtp.faults = [];
  clock.offset = HOUR;
  await app.restart();
  await eventually(() => app.drafts("sent")).toHaveLength(31);
  await eventually(() => app.call("getMailbox", { id: app.mailboxId })).toMatchObject({ sendOutage: null });
});

test.each([
  ["smtp.office365.com", "a@shop.cz", { perDay: 10_000, counts: "recipients" }],
  ["smtp-mail.outlook.com", "a@hotmail.com", { perDay: 5000, counts: "recipients" }],
  ["smtp.mail.me.com", "a@icloud.com", { perDay: 1000, counts: "recipients" }],
  ["smtppro.zoho.eu", "a@shop.cz", { perHour: 50 }],
])("the limits at %s for %s", (host, user, limits) => {
  expect(toSmtpAccount({ host, port: 587, tls: false, user, secret: { password: "x" } })).toMatchObject(limits);
});

test.each([
  ["sendsPerHour", HOUR],
  ["sendsPerDay", DAY],
])("%s counts each recipient where the provider does", async (setting, span) => {
  poseAs("microsoft");
  const clock = wrongClock(0);
  const app = await startApp({ flow: DRAFTS_A_REPLY });
  await app.call("updateMailbox", { id: app.mailboxId, settings: { [setting]: 4 } });
  await app.restart();
  await app.receive(customers(3));
  const [{ id, revision }] = await app.pendingDrafts();
  await app.call("editDraft", { id, revision, cc: ["a@example.com", "b@example.com"] });
  for (const draft of await app.pendingDrafts()) await app.approve(draft);
  await eventually(() => app.drafts("approved")).toMatchObject([{ problem: { code: "send-limit" } }]);
  expect(app.sentMail().flatMap(({ recipients }) => recipients)).toHaveLength(4);

  clock.offset = span + 1000;
  await app.restart();
  await eventually(app.sentMail).toHaveLength(3);
});
