import type { Delivered } from "#core/conversations/arrival.ts";
import { SAMPLE_ADDRESS } from "#core/mailboxes/sample/sample-mail.ts";
import { composeMail } from "#engine/mail/compose.ts";
import type { Locale } from "#platform/base/languages.ts";
import { HOUR } from "#platform/base/time.ts";
import { SAMPLE_TOPICS } from "./sample-topics.ts";

const SHOP = { name: "Juniper Home", address: SAMPLE_ADDRESS };

/** Invented earlier mail of the sample shop. It is dated from `before`, so that a second import brings the same mail. */
export async function sampleHistory(before: number, language: Locale): Promise<Delivered[]> {
  const { domain, greeting, topics, ...words } = SAMPLE_TOPICS[language];
  const names = words.names.split(/\s+/);
  const delivered: Delivered[] = [];
  for (const [topic, { subjects, answer, questions }] of topics.entries()) {
    const all = questions.split(/\n\s*/);
    for (const [at, question] of all.entries()) {
      const turn = at * topics.length + topic;
      const name = names[turn] ?? "";
      const customer = { name, address: `${name.toLowerCase()}@${domain}` };
      const subject = subjects[at % subjects.length] ?? "";
      const date = before - (names.length - turn) * 12 * HOUR;
      const messageId = `<asked-${turn}@${domain}>`;
      const text = `${greeting}\n\n${question}\n\n${name}`;
      const asked = await composeMail({ from: customer, to: [SHOP], subject, text, messageId, date });
      delivered.push({ source: asked, direction: "in", history: true, receivedAt: date, location: null });
      if (at === all.length - 1) continue;
      const reply = await composeMail({
        from: SHOP,
        to: [customer],
        subject: `Re: ${subject}`,
        text: words.reply(name, answer),
        messageId: `<answered-${turn}-${language}@sample-shop.example>`,
        date: date + HOUR,
        answering: { messageId, references: [] },
      });
      delivered.push({ source: reply, direction: "out", history: true, receivedAt: date + HOUR, location: null });
    }
  }
  return delivered;
}
