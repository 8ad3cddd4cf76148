import { z } from "zod";
import { UNTRUSTED_RULE, untrusted } from "#engine/mail/for-models.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import type { Model } from "#platform/models/model.ts";

interface Named {
  name: string;
  description: string;
}

const AT_ONCE = 40;
const schema = z.object({
  topics: z.array(z.object({ number: z.number(), name: z.string(), description: z.string() })),
});
const instructions = `These are the recurring topics of a support mailbox. Give each a name of two to four words, unlike the others, \
and a description: one sentence that says which mail belongs to it. Write in the topic's own language.\n${UNTRUSTED_RULE}`;

/**
 * One call for forty topics. It shows the model no mail, only the words that several correspondents have in common, so
 * nothing personal can come back. A topic keeps its words if the model passes over it or repeats a name.
 */
export async function namedByModel<Topic extends Named>(
  model: Model,
  topics: Topic[],
  mailboxId?: string,
): Promise<Topic[]> {
  const named = [...topics];
  for (let first = 0; first < topics.length; first += AT_ONCE) {
    const some = topics.slice(first, first + AT_ONCE);
    const prompt = untrusted(
      some.map(({ name, description }, at) => `${at + 1}. ${name}\n${description}`).join("\n\n"),
    );
    const { value } = await model.structured({
      purpose: "topics",
      mailboxId,
      instructions,
      prompt,
      schema,
      maxOutputTokens: 8000,
    });
    for (const answer of value.topics) {
      const [topic, at] = [some[answer.number - 1], first + answer.number - 1];
      const [name, description] = [clip(oneLine(answer.name), 60), clip(oneLine(answer.description), 400)];
      const isFree = named.every((other, place) => place === at || other.name !== name);
      if (topic && name && description && isFree) named[at] = { ...topic, name, description };
    }
  }
  return named;
}
