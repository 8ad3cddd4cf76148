import type { Sample } from "./sample-mail.ts";

/** An order's status, and a return. */
export const TWO_REQUESTS = {
  address: "nora.lindqvist@nordmail.example",
  quotes: ["Where is my order 20409?", "I would also like to return the lampshade from order 20298."],
} as const;

export const ENGLISH: Sample[] = [
  {
    minutesAgo: 17,
    from: ["Nora Lindqvist", TWO_REQUESTS.address],
    subject: "Cushions and a lampshade",
    text: `Hello,\n\n${TWO_REQUESTS.quotes.join(" ")}\n\nThanks,\nNora`,
  },
  {
    minutesAgo: 4,
    from: ["Hannah Whitlock", "hannah.whitlock@postbox.example"],
    subject: "Order 20418",
    text: "Hi there,\n\nI ordered the linen duvet set last Tuesday (order 20418) and the tracking page has said \"label created\" ever since. It's a present for Saturday, so I'm getting a bit nervous. Has it actually left?\n\nThanks,\nHannah",
  },
  {
    minutesAgo: 26,
    opensIn: "en",
    from: ["Marcus Oyelaran", "m.oyelaran@mailhouse.example"],
    subject: "Teapot arrived in pieces",
    text: "Hello,\n\nthe stoneware teapot from order 20377 came this morning with the spout broken clean off. The box looked fine from outside, but there was only one sheet of paper around it. The four cups survived.\n\nWhat do you need from me?\n\nMarcus",
  },
  {
    minutesAgo: 58,
    from: ["Priya Raman", "priya@ramanstudio.example"],
    subject: "Wool throw: wrong shade for our sofa",
    text: "Hi,\n\nthe throw is lovely, but \"moss\" is much yellower in daylight than on my screen. It's unused and the tag is still on. I'd like to return it, please. Order 20291.\n\nBest,\nPriya",
  },
  {
    minutesAgo: 95,
    from: ["Tom Bergström", "tom.b@nordmail.example"],
    subject: "Cast iron pan on induction?",
    text: "Does the 28 cm cast iron pan work on an induction hob? And does it come seasoned, or do I have to do that myself?\n\nTom",
  },
  {
    minutesAgo: 140,
    from: ["Elaine Foster", "accounts@fosterandgray.example"],
    subject: "Paperwork for order 20350",
    text: "Good morning,\n\nwe bought twelve mugs for our office and only received an order confirmation. Could you send a VAT invoice made out to Foster & Gray Ltd, 14 Mill Lane, Leeds?\n\nKind regards,\nElaine Foster\nAccounts",
  },
  {
    minutesAgo: 210,
    from: ["Jonas Keller", "jonas.keller@webpost.example"],
    subject: "Parcel to Munich",
    earlier:
      "Hello,\n\nmy parcel (order 20333) has not arrived, although it was due on Monday. Could you check?\n\nJonas Keller",
    text: "Me again. I have now asked the neighbours and the parcel shop round the corner, and nobody has it.\n\nJonas",
  },
  {
    minutesAgo: 300,
    from: ["Sofia Marchetti", "sofia@trattoria-olmo.example"],
    subject: "Tableware for a restaurant",
    text: "Hello,\n\nwe are opening a 40-seat restaurant in the spring and love your ash-glaze range. Do you offer trade prices, and could you supply the same pieces again in a year or two? A first list is attached.\n\nSofia Marchetti",
    attachment: {
      name: "tableware.csv",
      type: "text/csv",
      text: "Item,Quantity\nDinner plate,60\nSide plate,60\nPasta bowl,48\n",
    },
  },
  {
    minutesAgo: 385,
    from: ["Greg Pullman", "gpullman@postbox.example"],
    subject: "Charged twice",
    text: "My card statement shows two payments of 84.00 to you on the same day for one order. I rang twice and nobody picked up. If this isn't sorted by Friday I will ask my bank for a chargeback.\n\nG. Pullman",
  },
  {
    minutesAgo: 470,
    from: ["Amelia Cho", "amelia.cho@mailhouse.example"],
    subject: "They're perfect",
    text: "Just wanted to say the candlesticks came today and they're even nicer than in the photos. Thank you for the handwritten note!\n\nAmelia",
  },
  {
    minutesAgo: 620,
    from: ["Daniel Reyes", "dreyes@webpost.example"],
    subject: "Apron size",
    text: "hi, got the canvas apron in M and it's too short on me. can I exchange it for an L? order no 20266\n\nSent from my phone",
  },
  {
    minutesAgo: 790,
    from: ["Ruth Abernethy", "ruth.a@nordmail.example"],
    subject: "Change of address",
    text: "Dear Juniper Home,\n\nI placed order 20421 an hour ago and have just noticed that it is going to my old flat. Is there still time to send it to 8 Harbour Row, Oban instead?\n\nWith apologies,\nRuth Abernethy",
  },
  {
    minutesAgo: 980,
    from: ["Kyle from RankRocket", "kyle@rankrocket.example"],
    subject: "Quick question about your Google ranking",
    text: 'Hi team,\n\nI noticed your site isn\'t on page one for "handmade mugs". We help shops like yours triple their traffic in 90 days. Do you have 15 minutes this week?\n\nKyle',
  },
  {
    minutesAgo: 1100,
    from: ["Packaging Weekly", "news@packaging-weekly.example"],
    subject: "Five ways to ship with less plastic",
    text: "In this issue: moulded pulp grows up, why paper tape fails in winter, and what the new carrier surcharges mean for small shops.",
    headers: {
      "List-Id": "<news.packaging-weekly.example>",
      "List-Unsubscribe": "<mailto:leave@packaging-weekly.example>",
      Precedence: "bulk",
    },
  },
  {
    minutesAgo: 1260,
    from: ["Northpay", "no-reply@northpay.example"],
    subject: "Your payout is on its way",
    text: "A payout of EUR 1,284.50 for 23 payments has been sent to your account. This address is not monitored.",
  },
  {
    minutesAgo: 1400,
    from: ["Oliver Stanton", "o.stanton@fosterandgray.example"],
    subject: "Automatic reply: Your order has shipped",
    text: "I am out of the office until Monday, with no access to e-mail.",
    headers: { "Auto-Submitted": "auto-replied" },
  },
];
