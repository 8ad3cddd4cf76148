export type Random = () => number;

export function randomFrom(seed: number): Random {
  let state = Math.imul(seed, 0x9e3779b9);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
  };
}

export const pick = <Item>(items: ArrayLike<Item>, random: Random) =>
  items[Math.floor(random() * items.length)] as Item;

export function shuffled<Item>(items: Item[], random: Random): Item[] {
  return items
    .map((item) => ({ item, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}

/** One of each `{a|b|c}`. */
export const fill = (pattern: string, random: Random) =>
  pattern.replace(/\{(.*?)\}/g, (_, options) => pick(options.split("|"), random));

const THING = "{kettle|lamp|jacket|chair|blender|backpack|monitor|scarf|toaster|rug|helmet|tent}";
const WHEN = "{yesterday|last week|on Monday|in March|two days ago|before the holidays|recently|this morning}";

const TOPICS = {
  refund: `{I want|I would like|Please arrange|Can I get|I am asking for} {a refund|my money back|a full refund} for the ${THING} I {bought|ordered|got} ${WHEN}.`,
  delivery: `{Where is|When will you deliver|I am still waiting for|Could you track} {my parcel|the package|the shipment} with the ${THING} {sent|shipped|dispatched} ${WHEN}?`,
  invoice: `{Please send|I need|Our accountant needs|Could you reissue} {the invoice|a tax invoice|a VAT receipt} for the ${THING} {paid|purchased|billed} ${WHEN}.`,
  broken: `The ${THING} that {came|arrived|I unpacked} ${WHEN} {is broken|is cracked|stopped working|was damaged} {and needs repair|under warranty|and is faulty}.`,
  vraceni: `{Chci|Rád bych chtěl|Prosím|Potřebuji} {vyměnit|výměnu za} {větší|menší|jinou} velikost {bundy|kalhot|bot|trička|šatů|čepice}, {nesedí mi|je to dárek|spletl jsem se|nepasuje}.`,
  hours:
    "{你好|您好|请问|打扰一下}，{你们|商店|门店|布拉格的店}{周末|明天|周一|节假日|今天}{几点开门|几点关门|营业时间是什么|营业到几点}？",
  /** The last two are no category, unless a test makes them one. */
  job: `{I am applying|Here is my application|I enclose my CV|Consider me} for the {vacancy|position|open role} of {driver|cashier|designer|buyer|cleaner} {advertised|posted|announced} ${WHEN}.`,
  spam: "{Boost|Double|Grow|Skyrocket} your {traffic|ranking|followers|leads} with our {proven|cheap|exclusive|secret} {SEO|marketing|backlink} {offer|programme|method}.",
};

export type Topic = keyof typeof TOPICS;
export const SHOP_TOPICS: Topic[] = ["refund", "delivery", "invoice", "broken", "vraceni", "hours"];

export const about = (topic: Topic, random: Random) => fill(TOPICS[topic], random);

/** A question with all that people put around it. */
export function asWholeMail(question: string, random: Random): { subject: string; text: string } {
  const name = () => fill("{B|D|K|L|M|N|P|R|S|V}{a|e|i|o|u}{d|l|m|n|r|s|t|v}{a|e|i|o|u}{k|l|n|r|s}", random);
  const [first, last, firm] = [name(), name(), name()];
  const number = Math.floor(random() * 1e9);
  const lines = [
    `{Hello,|Hi there,|Dear support team,|Good morning|Dobrý den,|Hi ${name()},}\n\n`,
    `{I hope you are well. |I have been a customer for years. |Sorry to bother you. |This is ${first} from ${firm}. |||}`,
    "QUESTION\n\n",
    "{Could you get back to me soon?\n|Thanks in advance for your help.\n|I look forward to your reply.\n||}",
    `{Best regards,|Thanks,|Cheers|S pozdravem}\n${first} ${last}\n`,
    `{Head of sales at ${firm} Ltd\n|Office manager, ${firm}\n||}{Tel. +420 ${number}\n|${first}@${firm}.example\n||}`,
    `{Sent from my phone\n|This mail is confidential. If you got it in error, tell ${firm} Ltd and delete it.\n||}`,
    `{\nOn 3 March 2026, Shop <support@shop.example> wrote:\n> Thank you for order ${number}.\n> Your invoice is attached.\n||}`,
  ];
  return {
    subject: fill(`{Question|Help needed|Re: your message|Account ${number}|Hello}`, random),
    text: lines
      .map((line) => fill(line.replaceAll("\n", "¶"), random).replaceAll("¶", "\n"))
      .join("")
      .replace("QUESTION", () => question),
  };
}
