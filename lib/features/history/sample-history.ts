import type { Delivered } from "#core/conversations/arrival.ts";
import { SAMPLE_ADDRESS } from "#core/mailboxes/sample/sample-mail.ts";
import { composeMail } from "#engine/mail/compose.ts";
import { DAY, HOUR } from "#platform/base/time.ts";

const SHOP = { name: "Juniper Home", address: SAMPLE_ADDRESS };
const NAMES =
  `Ada Ben Cleo Dev Edith Finn Greta Hugo Ines Jonas Kira Leo Mona Nils Olive Pavel Quinn Rosa Sam Tilda Umar Vera
  Will Xenia Yusuf Zoe Anton`.split(/\s+/);

/** The last question of each has no answer. */
const TOPICS = [
  {
    subjects: ["Gift wrapping", "Wrapping a present", "Gift wrap"],
    answer:
      "We gift wrap any order for free. Tick Gift wrap at the checkout, and we leave the prices out of the parcel.",
    questions: `Do you offer gift wrapping?
      Can you gift wrap a vase if I buy one?
      Is gift wrapping possible, and what does it cost?
      It is a wedding present. Could it come gift wrapped?
      How do I ask for gift wrap?
      I would like a present gift wrapped. Do you do that?
      Is there a charge for gift wrapping?
      Can my parcel be gift wrapped, please?
      Do you gift wrap presents?`,
  },
  {
    subjects: ["Showroom hours", "Visiting the showroom", "When are you open?"],
    answer:
      "Our showroom is open Tuesday to Saturday, from 10 to 6. You are welcome to drop in without an appointment.",
    questions: `When is your showroom open?
      Is the showroom open on Saturdays?
      What are the opening hours of the showroom?
      Can I visit the showroom on a Monday?
      How late is the showroom open?
      Do I need an appointment to visit the showroom?
      Which days is the showroom open?
      What time does the showroom open?
      Is your showroom open at the weekend?`,
  },
  {
    subjects: ["Washing linen", "Linen care", "How to wash linen bedding"],
    answer:
      "Wash linen at 40 degrees with a mild detergent and no softener. Dry it on the line, or tumble dry it on low.",
    questions: `How should I wash your linen sheets?
      At what temperature can I wash the linen?
      Can the linen bedding go in the washing machine?
      What is the best way to wash linen?
      Can I wash and tumble dry the linen duvet cover?
      Should I use softener when I wash the linen?
      How do I wash linen so that it does not shrink?
      Is it safe to machine wash the linen pillowcases?
      How do I wash the linen tablecloth?`,
  },
];

/** Invented earlier mail of the sample shop. It is dated from `before`, so that a second import brings the same mail. */
export async function sampleHistory(before: number): Promise<Delivered[]> {
  const delivered: Delivered[] = [];
  for (const [topic, { subjects, answer, questions }] of TOPICS.entries()) {
    const all = questions.split(/\n\s*/);
    for (const [at, question] of all.entries()) {
      const turn = at * TOPICS.length + topic;
      const name = NAMES[turn] ?? "";
      const customer = { name, address: `${name.toLowerCase()}@postbox.example` };
      const subject = subjects[at % subjects.length] ?? "";
      const date = before - (NAMES.length - turn) * DAY;
      const messageId = `<earlier-${turn}@postbox.example>`;
      const text = `Hello,\n\n${question}\n\n${name}`;
      const asked = await composeMail({ from: customer, to: [SHOP], subject, text, messageId, date });
      delivered.push({ source: asked, direction: "in", history: true, receivedAt: date, location: null });
      if (at === all.length - 1) continue;
      const reply = await composeMail({
        from: SHOP,
        to: [customer],
        subject: `Re: ${subject}`,
        text: `Hello ${name},\n\n${answer}\n\nBest wishes,\nJuniper Home`,
        messageId: `<earlier-${turn}@sample-shop.example>`,
        date: date + HOUR,
        answering: { messageId, references: [] },
      });
      delivered.push({ source: reply, direction: "out", history: true, receivedAt: date + HOUR, location: null });
    }
  }
  return delivered;
}
