import { expect, test } from "vitest";
import { startImapServer } from "../support/imap-server.ts";
import { OUR_ADDRESS } from "../support/mail.ts";
import { scratchFolder, writingInto } from "../support/scratch.ts";
import { startServer } from "../support/server.ts";
import { startSmtpServer } from "../support/smtp-server.ts";

test("start --flow names each path that ends unanswered, and still starts", async ({ onTestFinished }) => {
  const [imap, smtp] = await Promise.all([startImapServer(), startSmtpServer()]);
  onTestFinished(async () => void (await Promise.all([imap.stop(), smtp.stop()])));
  const steps = {
    sort: { kind: "classify", categories: { praise: {} }, otherwise: "seen" },
    seen: { kind: "mark-read" },
  };
  const file = writingInto(scratchFolder())(
    "flow.json",
    JSON.stringify({ format: 1, name: "Shop", start: "sort", steps }),
  );
  const env = { SORTROOM_ADDRESS: OUR_ADDRESS, SORTROOM_IMAP_URL: imap.url(), SORTROOM_SMTP_URL: smtp.url };
  const { stderr } = await (await startServer({ env, args: ["--flow", file] })).stop();
  expect(stderr).toContain('no reply and no person on the path "sort" (praise).');
  expect(stderr).toContain('no reply and no person on the path "sort" (Otherwise) → "seen".');
});
