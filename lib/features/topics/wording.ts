import { textsIn } from "#platform/base/catalogues.ts";
import { defineMessages } from "#platform/base/languages.ts";

/** A proposed branch is written in the language of the replies that it comes from. */
const WORDING = defineMessages("proposed-flows", {
  sort: "sort",
  find: "find",
  lookUp: "look-up",
  reply: "reply",
  robots: "robots",
  agent: "agent",
  topic: "Topic",
  instructions:
    "Answer the customer's question, in their language. Look their case up, and state only what your tools support. If they show nothing, say that you do not know.",
  flow: "From your replies",
  answered: 'Mail that is fully answered by "{gist}"',
  says: "The mail often says {said}.",
});

export const wordsIn = (language = "en") => textsIn(language, WORDING);
