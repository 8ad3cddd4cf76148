import { customer } from "../support/customers.ts";
import { mailFrom, OUR_ADDRESS } from "../support/mail.ts";

/** Each topic's questions, and its answer in several wordings. */
export const SHOP = {
  hours: [
    [
      "What are your opening hours?",
      "When are you open on Saturday?",
      "Are you open late?",
      "Until what hour is the shop open?",
      "Is the shop open at weekends?",
    ],
    [
      "We are open on weekdays from 9 to 5.",
      "Our doors open at 9 and close at 5, on weekdays only.",
      "You can visit us between 9 and 5 on weekdays.",
    ],
  ],
  returns: [
    [
      "How do I return a teapot?",
      "Can I return what I bought?",
      "I want to return a gift for a refund.",
      "What is your return policy?",
      "May I return an item and get a refund?",
    ],
    [
      "You can return anything within 30 days.",
      "Send it back within 30 days and we refund the price.",
      "Returns are free for 30 days after delivery.",
    ],
  ],
  parcel: [
    [
      "Where is my parcel?",
      "My parcel has not arrived.",
      "Has my parcel been shipped?",
      "When will the parcel arrive?",
      "I am waiting for a parcel.",
    ],
    [
      "Your order left this morning.",
      "It is on its way and should come tomorrow.",
      "The courier picked it up on Monday.",
    ],
  ],
  cancel: [
    [
      "Cancel my subscription.",
      "I want to cancel the subscription.",
      "How can I end my subscription?",
      "Stop my tea subscription.",
      "Could you cancel our subscription?",
    ],
    ["I have cancelled it.", "Done, you will not be charged again.", "We have stopped the subscription."],
  ],
};

/** So many exchanges on each topic, each with another customer, the topics taking turns. */
export function exchangesOn(topics, count, first = 0) {
  return Array.from({ length: count }, (_, turn) =>
    Object.entries(topics).map(([topic, [questions, answers]], at, all) => {
      const one = customer(first + turn * all.length + at);
      const text = `Hello,\n\n${questions[turn % questions.length]}\n\nThanks,\n${one.first}`;
      const reply = `Hello ${one.first},\n\n${answers[turn % answers.length]}\n\nKind regards,\nThe Teashop team`;
      return { topic, one, text, reply };
    }),
  ).flat();
}

export const asMbox = (mails) => mails.map((mail) => `From someone Tue Feb  3 09:15:00 2026\r\n${mail}\r\n`).join("");

/** The customers' mails, a minute apart, and the shop's answers. */
export function mailsOf(exchanges) {
  const dated = (minutes) => ({ Date: new Date(Date.now() - 1e9 + minutes * 60_000).toUTCString() });
  const asked = exchanges.map(({ one, text }, at) => mailFrom({ from: one.from, text, headers: dated(at) }));
  const sent = exchanges.map(({ one, reply }, at) =>
    mailFrom({ from: OUR_ADDRESS, to: one.from, text: reply, inReplyTo: asked[at].messageId, headers: dated(at + 30) }),
  );
  return { asked, sent, mbox: asMbox([...asked, ...sent]) };
}
