// Topics found in made-up histories of real questions: npm run bench -- topics BANKING77_FOLDER [FIRST_SEED] [DRAWS]
import { answerIn, topicsIn } from "#features/topics/topics.ts";
import { offlineEncoder } from "#platform/encoder/choice.ts";
import { GENERAL } from "./topics/answers.ts";
import { historyOf, questionsIn } from "./topics/history.ts";

const [folder = "", firstSeed = "100", draws = "20"] = process.argv.slice(2);
const questions = questionsIn(folder);
const encoder = await offlineEncoder(process.env);
const percent = (share: number) => `${Math.round(share * 100)}%`;

async function score(seed: number, unrelated: boolean) {
  const { exchanges, general, specific } = historyOf(questions, seed, { unrelated });
  const found = (await topicsIn(exchanges, { encode: encoder?.encode })).map((topic) => {
    const [label = null, own = []] =
      [...Map.groupBy(topic.exchanges, (one) => one.topic)].sort((a, b) => b[1].length - a[1].length)[0] ?? [];
    return { ...topic, label, purity: label === null ? 0 : own.length / topic.exchanges.length };
  });
  const together = (label: string) =>
    Math.max(0, ...found.map((topic) => topic.exchanges.filter((one) => one.topic === label).length / 60));
  const isRight = ({ label, template }: (typeof found)[number]) =>
    GENERAL[label ?? ""]?.some((wording) => wording.includes(answerIn(template ?? "?")));
  return {
    purity: Math.min(...found.map(({ purity }) => purity)),
    together: Math.min(...[...general, ...specific].map(together)),
    repeated: found.length - new Set(found.map(({ label }) => label)).size,
    templates: general.filter((label) => found.some((topic) => topic.label === label && isRight(topic))).length,
    unsafe: found.filter((topic) => topic.template !== null && !isRight(topic)).length,
  };
}

for (const unrelated of [false, true]) {
  const scores: Awaited<ReturnType<typeof score>>[] = [];
  for (let draw = 0; draw < Number(draws); draw++) scores.push(await score(Number(firstSeed) + draw, unrelated));
  const worst = (figure: keyof (typeof scores)[number]) => Math.min(...scores.map((one) => one[figure]));
  console.log(unrelated ? "Any eight categories, wordings with no word in common" : "Written answers", {
    "draws with 90% purity and 80% together": `${scores.filter(({ purity, together }) => purity >= 0.9 && together >= 0.8).length} of ${draws}`,
    "topics that appear twice, in all": scores.reduce((sum, { repeated }) => sum + repeated, 0),
    "least pure group": percent(worst("purity")),
    "least of a topic in one group": percent(worst("together")),
    ...(!unrelated && {
      "fewest right templates, of 6": worst("templates"),
      "unsafe templates in all": scores.reduce((sum, { unsafe }) => sum + unsafe, 0),
    }),
  });
}

for (const size of [207, 2069]) {
  const { exchanges } = historyOf(questions, 1, { size });
  const before = process.cpuUsage();
  await topicsIn(exchanges);
  const { user, system } = process.cpuUsage(before);
  console.log(`${exchanges.length} exchanges: ${((user + system) / 1e6).toFixed(1)} s of CPU`);
}
await encoder?.close();
