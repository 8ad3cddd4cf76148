// General answers found in made-up histories of real questions: npm run bench -- sent BANKING77_FOLDER [FIRST_SEED] [DRAWS]
import { generalAnswersIn } from "#features/sent/general-answers.ts";
import { voiceOf } from "#features/sent/voice.ts";
import { topicsIn } from "#features/topics/topics.ts";
import { wordsOf } from "#platform/base/text.ts";
import { GENERAL } from "./topics/answers.ts";
import { historyOf, questionsIn } from "./topics/history.ts";

const [folder = "", firstSeed = "500", draws = "20"] = process.argv.slice(2);
const questions = questionsIn(folder);
/** The references, sums, days and towns that the generator plants. */
const PLANTED = /RX\d|£\d+\.\d\d|\d (?:March|April|June)|Leeds|York|Bristol|Derby|@/;

const total = { proposed: 0, "general topics answered": 0, "not a general answer": 0, "with a personal fact": 0 };
let fewest = Number.POSITIVE_INFINITY;
for (let draw = 0; draw < Number(draws); draw++) {
  const { exchanges, general } = historyOf(questions, Number(firstSeed) + draw);
  const topics = await topicsIn(exchanges, { holdBack: true });
  const sorted = new Set(topics.flatMap((topic) => topic.exchanges));
  const used = topics.map((topic) => topic.exchanges.slice(topic.heldBack.length));
  const answers = await generalAnswersIn(
    used,
    exchanges.filter((one) => !sorted.has(one)),
  );
  const names = new Set(exchanges.flatMap(({ mail }) => wordsOf(mail.replyTo?.name ?? "")));
  const isPersonal = (text: string) => PLANTED.test(text) || wordsOf(text).some((word) => names.has(word));
  const labels = answers.map(({ wordings: [answer = "?"] }) =>
    general.find((label) => GENERAL[label]?.some((wording) => wording.includes(answer))),
  );
  const texts = answers.map(({ question, wordings }) => [question, ...wordings].join(" | "));
  const voice = Object.values(voiceOf(used.flat(), "en")).join(" | ");
  const answered = new Set(labels.filter(Boolean)).size;
  total.proposed += answers.length;
  total["general topics answered"] += answered;
  total["not a general answer"] += labels.filter((label) => !label).length;
  total["with a personal fact"] += [...texts, voice].filter(isPersonal).length;
  fewest = Math.min(fewest, answered);
  for (const [at, text] of texts.entries()) if (draw === 0 || !labels[at]) console.log(labels[at] ? " " : "!", text);
  if (draw === 0) console.log(" ", voice);
}
console.log(`${draws} histories, each with six general topics`, { ...total, "fewest answered in one": fewest });
