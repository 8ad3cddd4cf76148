// How well an audition's "same answer" agrees with the truth: npm run bench -- audition BANKING77_FOLDER [FIRST_SEED] [DRAWS]
import { matcher } from "#features/audition/match.ts";
import { offlineEncoder } from "#platform/encoder/choice.ts";
import { GENERAL } from "./topics/answers.ts";
import { historyOf, type Made, questionsIn } from "./topics/history.ts";

const [folder = "", firstSeed = "100", draws = "10"] = process.argv.slice(2);
const questions = questionsIn(folder);
const encoder = await offlineEncoder(process.env);
const ASIDE = /I have also refunded|By the way|Your case number/;
const RIGHT = "the right template";
const counts = new Map<string, { pairs: number; same: number }>();

function truthOf(topic: string, { topic: own, reply }: Made): string {
  if (own === topic) return ASIDE.test(reply) ? "the right template, but the team added a customer's fact" : RIGHT;
  if (own === null) return "a template for a one-off";
  return own in GENERAL ? "another topic's template" : "a template for an answer about one customer";
}

for (let draw = 0; draw < Number(draws); draw++) {
  const { exchanges, general } = historyOf(questions, Number(firstSeed) + draw);
  const tried = exchanges.filter((_, at) => at % 5 === 0);
  const replies = tried.map(({ topic, reply }) => ({ group: String(topic), text: reply }));
  const match = await matcher(replies, encoder?.encode);
  for (const topic of general) {
    const draft = `Hello Dana,\n\n${GENERAL[topic]?.[draw % 4]}\n\nKind regards`;
    for (const exchange of tried) {
      const truth = truthOf(topic, exchange);
      const { pairs = 0, same = 0 } = counts.get(truth) ?? {};
      counts.set(truth, { pairs: pairs + 1, same: same + Number((await match(draft, exchange.reply)) === "same") });
    }
  }
}
console.log(`Called the same, ${encoder ? "with the encoder" : "by words"}. Only "${RIGHT}" should be.`);
for (const [truth, { pairs, same }] of [...counts].sort())
  console.log(`${truth}: ${same} of ${pairs} (${((100 * same) / pairs).toFixed(1)}%)`);
await encoder?.close();
