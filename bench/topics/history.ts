import { readFileSync } from "node:fs";
import type { Exchange } from "#features/topics/topics.ts";
import { ASIDES, ENDINGS, GENERAL, HOLDING, OPENINGS, SPECIFIC } from "./answers.ts";

export interface Made extends Exchange {
  /** Null for a one-off. */
  topic: string | null;
  /** The answer, without courtesies and asides. */
  core: string;
}

const FIRST = "Dana Omar Petr Lucie Ingrid Tomas Amira Felix Greta Hugo Irena Jonas Klara".split(" ");
const LAST = "Reed Haddad Novak Svoboda Lindqvist Brandt Farouk Moreau Okafor Tanaka Walsh".split(" ");
const SUBJECTS = ["Question", "Help", "My account", "Quick question", "Problem", ""];
const CHAT = ["", "", "", " Thanks in advance.", " I have been with you for two years.", " Please answer soon."];

export function questionsIn(folder: string): Map<string, string[]> {
  const rows = readFileSync(`${folder}/train.jsonl`, "utf8")
    .trim()
    .split("\n")
    .map((line): { text: string; label: string } => JSON.parse(line));
  return new Map(
    [...Map.groupBy(rows, ({ label }) => label)].map(([label, all]) => [label, all.map(({ text }) => text.trim())]),
  );
}

/**
 * Six general topics and two with customers' facts, of `size` questions each, and one-offs. With `unrelated`, any eight
 * categories are drawn, and the wordings of an answer are made-up words that have nothing in common.
 */
export function historyOf(questions: Map<string, string[]>, seed: number, { size = 60, unrelated = false } = {}) {
  let state = seed * 2654435761;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const pick = (items: string[]) => items[Math.floor(random() * items.length)] ?? "";
  const shuffled = <Item>(items: Item[]) =>
    items
      .map((item) => ({ item, at: random() }))
      .sort((a, b) => a.at - b.at)
      .map(({ item }) => item);
  const number = (most: number) => 1 + Math.floor(random() * most);
  const madeUp = () =>
    `${Array.from({ length: 10 }, () => Array.from({ length: 5 }, () => pick([..."bdfgklmnprstvz"])).join("")).join(" ")}.`;
  const filled = (text: string) =>
    text
      .replace("{amount}", `£${number(400)}.${number(89) + 10}`)
      .replace("{day}", `${number(28)} ${pick(["March", "April", "June"])}`)
      .replace("{town}", pick(["Leeds", "York", "Bristol", "Derby"]))
      .replace("{ref}", `RX${number(899_999) + 100_000}`);

  const plenty = [...questions].flatMap(([label, all]) => (all.length >= 60 ? label : []));
  const general = shuffled(unrelated ? plenty : Object.keys(GENERAL)).slice(0, unrelated ? 8 : 6);
  const specific = unrelated ? [] : shuffled(Object.keys(SPECIFIC)).slice(0, 2);
  const topics = [...general, ...specific];
  const pairs = topics.flatMap((topic) => {
    const wordings = unrelated ? Array.from({ length: 4 }, madeUp) : (GENERAL[topic] ?? SPECIFIC[topic] ?? []);
    const own = shuffled(questions.get(topic) ?? []);
    return Array.from({ length: size }, (_, at) => ({
      topic,
      question: own[at % own.length] ?? "",
      core: filled(pick(wordings)),
    }));
  });
  const rest = [...questions.keys()].filter((label) => !topics.includes(label));
  const oneOffs = Array.from({ length: Math.round((size * 5) / 3) }, () => {
    const question = pick(questions.get(pick(rest)) ?? []);
    return {
      topic: null,
      question,
      core: pick([HOLDING, madeUp(), filled(`About "${question}": I have passed it on as {ref}.`)]),
    };
  });
  const exchanges = shuffled([...pairs, ...oneOffs]).map(({ topic, question, core }, at): Made => {
    const [first, last] = [
      FIRST[at % FIRST.length],
      `${LAST[at % LAST.length]}${"a".repeat(at % 7)}${"n".repeat(at % 17)}`,
    ];
    const replyTo = { name: `${first} ${last}`, address: `customer${at}@example.com` };
    const subject = random() < 0.3 ? question.split(" ").slice(0, 5).join(" ") : pick(SUBJECTS);
    const newText = `${pick(["Hello,\n\n", "Hi, ", ""])}${question}${pick(CHAT)}${pick([`\n\nThanks,\n${first}`, `\n\n${first} ${last}`, ""])}`;
    const aside = random() < 0.15 ? filled(pick(ASIDES)) : "";
    const reply = `${pick(["Hi", "Hello", "Dear"])} ${first},\n\n${pick(OPENINGS)}${core}${aside}${pick(ENDINGS)}\n\n${pick(["Kind regards", "Best"])},\n${pick(["Alena", "Sam", "Noor"])}`;
    return { topic, core, reply, mail: { replyTo, subject, newText } as Exchange["mail"] };
  });
  return { exchanges, general, specific };
}
