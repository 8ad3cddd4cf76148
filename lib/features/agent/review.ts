import { z } from "zod";
import { UNTRUSTED_RULE, untrusted } from "#engine/mail/for-models.ts";
import { factWarnings } from "#engine/steps/fact-warnings.ts";
import type { DraftNotes } from "#engine/steps/step.ts";
import { isSortroomError } from "#platform/base/errors.ts";
import { clip, oneLine } from "#platform/base/text.ts";
import { clipTokens } from "#platform/models/tokens.ts";
import { todayOf, unansweredMail } from "./briefing.ts";
import { eventOn, ofType } from "./journal.ts";
import { withinLimits } from "./session.ts";
import { ownWordsOf } from "./take-over.ts";
import type { Agent } from "./tools/tool.ts";
import { callInWords, decidedCalls, undoneAmong } from "./undone.ts";

export type Warnings = NonNullable<DraftNotes["warnings"]>;

const verdict = z.object({
  answersTheMail: z.boolean(),
  missing: z.string().nullable(),
  falseClaims: z.array(z.string()),
});

const instructions = `You check a colleague's draft reply to an e-mail. "answersTheMail": whether it responds to all that the mail asks; if not, say in "missing" what it leaves out. "falseClaims": each sentence, quoted exactly, that says something was done (refunded, sent, cancelled, booked) when neither the actions taken nor the findings show it. ${UNTRUSTED_RULE}`;

/** A second opinion from a call with no tools and a clean context. Undefined when none could be had. */
export async function criticise(
  agent: Agent,
  call: string,
  draft: string,
  leftOpen: number[],
): Promise<Warnings | undefined> {
  const { journal, model, settings } = agent;
  const paidFor = eventOn(journal.events, "review", call);
  if (paidFor) return paidFor.objections;
  const results = ofType(journal.events, "result");
  const share = (fraction: number) => Math.floor(settings.limits.context * fraction);
  const actions = results.flatMap(({ name, input, action }) =>
    action ? `${name} ${JSON.stringify(input)}: ${action}` : [],
  );
  const evidence = results.filter(({ evidence }) => evidence);
  const findings = evidence.map(({ text }) => clipTokens(text, Math.floor(share(0.3) / evidence.length)));
  const known = valuesOf(agent).map(({ value }) => clipTokens(JSON.stringify(value), share(0.02)));
  const templates = clipTokens(templatesOf(agent).join("\n"), share(0.12));
  const forColleagues = leftOpen.flatMap((place) => {
    const { quote, category } = agent.takeOver?.decision.requests[place] ?? {};
    return quote ?? category ?? [];
  });
  const prompt = [
    `The mail:\n${unansweredMail(agent)}`,
    `Actions taken:\n${untrusted(clipTokens([...agent.earlierActions, ...actions].join("\n") || "None.", share(0.1)))}`,
    `Findings:\n${untrusted([agent.context.note ?? [], known, findings].flat().join("\n") || "None.")}`,
    templates && `The team's own texts, which count as findings:\n${untrusted(templates)}`,
    forColleagues.length > 0 &&
      `A colleague answers this, so it is not missing:\n${untrusted(clipTokens(forColleagues.join("\n"), share(0.05)))}`,
    `The draft:\n${untrusted(draft)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
  try {
    const { answer, cost } = await withinLimits(agent, "critic", [instructions, prompt], (options) =>
      model.structured({ ...options, instructions, prompt, schema: verdict }),
    );
    const objections = objectionsIn(answer.value);
    await journal.append({ type: "review", call, objections, ...cost });
    return objections;
  } catch (error) {
    // The draft is paid for, and a person reads it anyway.
    if (isSortroomError(error) && (error.kind === "invalid" || error.kind === "limit")) return undefined;
    throw error;
  }
}

function objectionsIn({ answersTheMail, missing, falseClaims }: z.output<typeof verdict>): Warnings {
  const details = clip(oneLine(missing ?? ""), 300);
  const incomplete = {
    code: "draft-incomplete",
    message: `The draft may not answer the whole mail. ${details}`.trim(),
    remedy: "Compare it with the mail.",
    values: { details },
  };
  const claims = falseClaims.slice(0, 5).map((claim) => {
    const quote = clip(claim.trim(), 300);
    const message = `Nothing shows that this happened: "${quote}"`;
    return { code: "false-claim", message, remedy: "Do it, or take the sentence out.", values: { quote }, quote };
  });
  return answersTheMail ? claims : [incomplete, ...claims];
}

export const NOT_REVIEWED = {
  code: "draft-not-reviewed",
  message: "The second model call that checks a draft could not be made.",
  remedy: "Read the draft with extra care.",
};

/** What code can tell about a draft, with no model. */
export function codeWarnings(agent: Agent, draft: string): Warnings {
  const { journal, context, settings, skills, memories, earlierActions } = agent;
  const results = ofType(journal.events, "result");
  // What the model wrote itself, in its scratchpad, a script or a worker's answer, is no source.
  const evidence = results.filter(({ evidence }) => evidence);
  const variables = valuesOf(agent).filter(({ origin, verbatim }) => origin !== "model" || verbatim);
  const ours = [
    [settings.instructions, context.note ?? "", context.mailbox.address, todayOf(agent)],
    [context.mail.replyTo?.address ?? "", ...earlierActions],
    skills.map(({ instructions }) => instructions),
    memories.map(({ text }) => text),
    variables.flatMap(({ value, origin }) => (origin === "lookup" ? JSON.stringify(value) : [])),
    evidence.flatMap(({ name, text, branch }) => (MAIL_TOOLS.includes(name) ? [] : (branch?.vouched ?? text))),
    templatesOf(agent),
  ].flat();
  const theirs = [
    context.unanswered.flatMap(({ subject, text }) => [subject, text.slice(0, 100_000)]),
    variables.map(({ value }) => JSON.stringify(value)),
    evidence.flatMap(({ name, text }) => (MAIL_TOOLS.includes(name) ? text : [])),
  ].flat();
  const undone = new Set(undoneAmong(decidedCalls(journal.events)).map(callInWords));
  return [
    ...[...undone].map((tool) => ({
      code: "action-not-done",
      message: `Not done: ${tool}. The call was denied or failed.`,
      remedy: "Make sure that the draft does not say otherwise.",
      values: { tool },
    })),
    ...factWarnings(draft, ours, theirs, context.now),
  ];
}

const valuesOf = ({ context, foundEarlier }: Agent) => Object.values({ ...foundEarlier, ...context.variables });
const templatesOf = ({ takeOver, context }: Agent) =>
  takeOver?.parts.flatMap((part) => ownWordsOf(part, context.variables) || []) ?? [];

const MAIL_TOOLS = ["read_thread", "search_earlier_mail", "read_attachment"];
