import { styleText } from "node:util";
import { isAmong } from "#engine/mail/address.ts";
import type { Mail } from "#engine/mail/mail.ts";
import { asAnswer, asQuestion, type Exchange } from "#features/topics/exchange.ts";
import type { Reason } from "#features/topics/recommend.ts";
import { type Topic, topicsIn } from "#features/topics/topics.ts";
import { messageOf } from "#platform/base/errors.ts";
import { offlineEncoder } from "#platform/encoder/choice.ts";
import { readMailFiles } from "./mail-files.ts";
import { progressBar } from "./progress-bar.ts";
import { printable } from "./terminal.ts";
import { threadReader } from "./triage-threads.ts";

type Saved = Exchange & { source: string; position: number };

const REASONS: Record<Reason, string> = {
  "same-answer": "the answers mean the same",
  "from-table": "the answers differ only in what a table holds",
  "depends-on-customer": "the answer depends on the customer",
  action: "somebody did something for each customer",
  file: "the answers come with a file",
  varied: "the answers have too little in common",
  language: "answers in this language cannot be checked for one customer's facts",
};

export async function topics(paths: string[], { address, json }: { address: string; json?: boolean }) {
  const encoder = await offlineEncoder(process.env);
  const { exchanges, received } = await exchangesIn(paths, address);
  const found = await named(await topicsIn(exchanges, { encode: encoder?.encode }));
  await encoder?.close();
  for (const topic of found) console.log(json ? JSON.stringify(asJson(topic)) : asText(topic));
  const sorted = found.reduce((sum, topic) => sum + topic.exchanges.length, 0);
  console.error(
    `Mails received: ${received}. Answered: ${exchanges.length}. On a topic: ${sorted}. Topics: ${found.length}.`,
  );
  if (exchanges.length === 0)
    console.error(`No answer from ${address} was found. Give the sent mail too, and check --address.`);
  else if (found.length === 0) console.error("A topic takes eight different correspondents who asked much the same.");
}

/** Each mail that opened a thread, with our first answer to it, newest first. The files may come in any order. */
async function exchangesIn(paths: string[], address: string) {
  const [read, progress] = [threadReader([address]), progressBar()];
  const questions = new Map<string, { source: string; position: number; mail: Mail }>();
  const answers = new Map<string, { date: number; to: string[]; answer: ReturnType<typeof asAnswer> }[]>();
  const ownIds = new Set<string>();
  for await (const file of readMailFiles(paths, progress.set)) {
    progress.count();
    progress.show();
    try {
      if ("error" in file) throw file.error;
      const mail = await read(file.bytes);
      const { from, replyTo, messageId, references, to, cc, date } = mail;
      // A contact form writes from our own address on a customer's behalf.
      if (
        from &&
        isAmong(from.address, [address]) &&
        (references.length > 0 || isAmong(replyTo?.address ?? address, [address]))
      ) {
        const parent = references.at(-1) ?? "";
        const sent = { date, to: [...to, ...cc].map((one) => one.address), answer: asAnswer(mail) };
        if (messageId) ownIds.add(messageId);
        if (parent && !isAutomatic(mail)) answers.set(parent, [...(answers.get(parent) ?? []), sent]);
      } else if (!mail.automated && !questions.has(mail.fingerprint))
        questions.set(mail.fingerprint, { source: file.source, position: questions.size, mail: asQuestion(mail) });
    } catch (error) {
      if ("error" in file && file.error.kind === "missing") process.exitCode = 1;
      progress.hide();
      console.error(printable(`${file.source}: ${messageOf(error)}`));
    }
  }
  progress.hide();
  const exchanges = [...questions.values()].flatMap((question): Saved[] => {
    const { messageId, references, replyTo } = question.mail;
    // A forward to a colleague is in the thread too.
    const replies = (answers.get(messageId ?? "") ?? []).filter(({ to }) => isAmong(replyTo?.address ?? "", to));
    const answer = replies.sort((a, b) => a.date - b.date)[0]?.answer;
    return answer && !references.some((id) => ownIds.has(id)) ? [{ ...question, ...answer }] : [];
  });
  return { exchanges: exchanges.sort((a, b) => b.mail.date - a.mail.date), received: questions.size };
}

/** "We have received your mail" is no answer. */
const isAutomatic = ({ headers }: Mail) =>
  headers.some(([name, value]) => name === "auto-submitted" && !/^no\b/i.test(value));

async function named(found: Topic<Saved>[]): Promise<Topic<Saved>[]> {
  if (!process.env.SORTROOM_MODEL?.trim()) return found;
  const model = (await import("#platform/models/models.ts")).offlineModel(process.env);
  const { namedByModel } = await import("#features/topics/name-by-model.ts");
  return !model
    ? found
    : namedByModel(model, found).catch((error) => {
        console.error(`The model did not name the topics. ${messageOf(error)}`);
        return found;
      });
}

function asJson({ name, description, route, reason, template, translations, language, exchanges }: Topic<Saved>) {
  const sources = exchanges.toSorted((a, b) => a.position - b.position).map(({ source }) => source);
  return { name, description, route, reason, template, translations, language, sources };
}

function asText({ name, route, reason, template, translations, exchanges }: Topic<Saved>): string {
  const languages = Object.keys(translations).join(", ");
  return [
    `${styleText("bold", printable(name))} (${exchanges.length} mails)`,
    `  ${styleText("cyan", route)}: ${REASONS[reason]}${languages && `; also in ${languages}`}`,
    ...(template?.split("\n").map((line) => `  | ${printable(line)}`) ?? []),
    "",
  ].join("\n");
}
