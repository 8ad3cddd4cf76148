// Sample mail earns nothing, so this scene has local mail servers and invented customers.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SAMPLE_TOPICS } from "#features/history/sample-topics.ts";
import { customers } from "../../test/support/customers.ts";
import { startImapServer } from "../../test/support/imap-server.ts";
import { mailFrom, OUR_ADDRESS } from "../../test/support/mail.ts";
import { startSmtpServer } from "../../test/support/smtp-server.ts";
import { withCamera } from "./camera.ts";

const KEYWORDS = { en: ["gift wrapping", "showroom open"], cs: ["dárkové balení", "otevřeno"] };
/** The first template has earned it, and the second has not yet. */
const APPROVALS = [52, 20];

export async function earnedSending(locale) {
  const { topics, greeting } = SAMPLE_TOPICS[locale];
  const shown = APPROVALS.map((count, at) => ({
    name: topics[at].subjects[0],
    keyword: KEYWORDS[locale][at],
    template: `${greeting}\n\n${topics[at].answer}`,
    mails: customers(count, at * 100).map(({ from }) => mailFrom({ from, text: topics[at].questions.split("\n")[0] })),
  }));
  const categories = shown.map(({ name, keyword }) => [name, { keywords: [keyword], next: name }]);
  const steps = {
    sort: { kind: "classify", categories: Object.fromEntries(categories) },
    ...Object.fromEntries(shown.map(({ name, template }) => [name, { kind: "reply", template }])),
  };
  const folder = mkdtempSync(join(tmpdir(), "sortroom-flow-"));
  const flow = join(folder, "flow.json");
  writeFileSync(flow, JSON.stringify({ format: 1, name: "Juniper Home", start: "sort", steps }));

  const [imap, smtp] = [await startImapServer(), await startSmtpServer()];
  const env = { SORTROOM_ADDRESS: OUR_ADDRESS, SORTROOM_IMAP_URL: imap.url(), SORTROOM_SMTP_URL: smtp.url };
  await withCamera(locale, { env, args: ["--flow", flow] }, async ({ url, page, call, button, resize, take }) => {
    const mails = shown.flatMap(({ mails }) => mails);
    const drafts = async (status) => (await call("listDrafts", { status, limit: 100 })).items;
    await until(async () => (await fetch(`${url}/api/health`)).ok);
    for (const mail of mails) await imap.deliver(mail);
    await until(async () => (await drafts("pending")).length === mails.length);
    for (const { id, revision } of await drafts("pending")) await call("approveDraft", { id, revision });
    await until(async () => (await drafts("sent")).length === mails.length);

    await resize(860, 900);
    await page.goto("/insights?tab=earned");
    await button("Promote").waitFor();
    const cards = page.getByRole("main").locator("section");
    await take("earned", [cards.first(), cards.last()]);
  });
  await Promise.all([imap.stop(), smtp.stop()]);
  rmSync(folder, { recursive: true });
}

async function until(isSo) {
  const signal = AbortSignal.timeout(60_000);
  while (!(await isSo())) await sleep(200, null, { signal });
}
