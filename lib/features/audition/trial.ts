import type { ReceivedMail } from "#core/conversations/received-mail.ts";
import { messages } from "#core/conversations/schema.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { mailboxFacts, storedFacts } from "#core/runs/run-input.ts";
import type { PortsFor } from "#core/runs/scope.ts";
import type { CompiledFlow } from "#engine/flow/compile.ts";
import { type DryRun, dryRun } from "#engine/flow/dry-run.ts";
import { keywordTrial, learnedInReplay } from "#features/replay/cheap-rungs.ts";
import { answerer, routeOf } from "#features/replay/replay-mail.ts";
import { recordsFor } from "#features/replay/replay-records.ts";
import { emptyTally } from "#features/replay/routes.ts";
import { asAnswer, LONGEST_TEXT, withoutSignature } from "#features/topics/exchange.ts";
import { SortroomError } from "#platform/base/errors.ts";
import { among, columns } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { withMiddleware } from "#platform/models/model.ts";
import { modelOf } from "#platform/models/models.ts";
import type { Match } from "./match.ts";
import type { Audition, AuditionMail, Result } from "./schema.ts";

interface Stage {
  audition: Audition;
  mailbox: Mailbox;
  flow: CompiledFlow;
  portsFor: PortsFor;
  match(draft: string, sent: string): Promise<Match>;
}

/** Tries one mail at a time as a replay would, and compares its draft with the team's answer. */
export async function trialOf(store: Store, { audition, mailbox, flow, portsFor, match }: Stage) {
  const { flowId, allowedCalls } = audition;
  const tally = { ...emptyTally(), spent: { ...audition.spent } };
  const allowance = await allowanceOf(store, allowedCalls - audition.spent.calls);
  const paying = answerer(store, tally, audition.problem ? 0 : allowedCalls, keywordTrial(store, flowId));
  const free = answerer(store, emptyTally(), 0, keywordTrial(store, flowId));
  const facts = await storedFacts(store, mailbox);

  async function through(slow: typeof paying, message: ReceivedMail, opened?: DryRun): Promise<DryRun> {
    const { id: messageId, conversationId, address, mail, receivedAt: now } = message;
    const record = (await recordsFor(store, [message])).get(messageId);
    if (!record) throw new Error("A mail has no record");
    slow.seat({ message, record, counted: new Set(), needsText: true, wasCutShort: allowance.wasExceeded });
    const scope = { mailbox, address, flowId, flow, conversationId, messageId, runId: null, model: allowance.model };
    const { learned, ...ports } = await portsFor(scope);
    // No flow ran on imported mail, so the first mail's dry run stands in for the earlier run.
    const conversation = { hasWritten: async () => opened !== undefined, foundEarlier: async () => foundIn(opened) };
    return dryRun(slow.replaying(flow), {
      ...{ mail, unanswered: [mail], mailbox: mailboxFacts(mailbox), now },
      ports: { ...ports, conversation, learned: learned && learnedInReplay(learned, flow, record) },
      facts: { ...facts, sentTemplates: opened?.facts.sentTemplates ?? [] },
    });
  }

  return {
    spending: () => ({ spent: tally.spent, problem: audition.problem ?? (paying.gaveUp() || null) }),
    /** Undefined if the mail has been erased meanwhile. */
    async run({
      messageId,
      replyId,
      openerId,
    }: AuditionMail): Promise<{ result: Result; draft: string | null } | undefined> {
      const ids = [messageId, replyId, openerId];
      const rows = await store.db
        .select(columns(messages, "id", "conversationId", "mailboxId", "address", "receivedAt", "mail"))
        .from(messages)
        .where(
          among(
            messages.id,
            ids.flatMap((id) => id ?? []),
          ),
        );
      const [message, reply, opener] = ids.map((id) => rows.find((row) => row.id === id));
      if (!message || !reply) return undefined;
      // A template that the first mail would have got is not sent again.
      const run = await through(paying, message, opener && (await through(free, opener)));
      tally.spent.calls = Math.max(tally.spent.calls, audition.spent.calls + allowance.used());

      const { outcome, route = "person", category } = routeOf(run);
      const known = { category, calls: run.usage.calls, cost: run.usage.cost };
      if (outcome === "unknown") return { result: { ...known, verdict: "unknown", route: "unknown" }, draft: null };
      const proposal = run.proposals.find(({ kind }) => kind === "reply");
      if (!proposal || proposal.partial) return { result: { ...known, verdict: "no-draft", route }, draft: null };
      const { signature } = mailbox.settings;
      const lacksFile = asAnswer(reply.mail, signature)?.hasFile && !proposal.attachments?.length;
      const sent = withoutSignature(reply.mail.newText, signature).slice(0, LONGEST_TEXT);
      const verdict = lacksFile ? "lacks-facts" : await match(proposal.text, sent);
      return { result: { ...known, verdict, route }, draft: proposal.text };
    },
  };
}

function foundIn(run: DryRun | undefined) {
  return Object.assign({}, ...(run?.state.trace ?? []).flatMap(({ category, set }) => (category ? [] : [set])));
}

/** The model, refusing any call past the allowance: one agent's step makes several. */
async function allowanceOf(store: Store, calls: number) {
  const model = await modelOf(store);
  let asked = 0;
  return {
    used: () => Math.max(0, Math.min(asked, calls)),
    wasExceeded: () => asked > calls,
    model:
      model &&
      withMiddleware(model, {
        async transformParams({ params }) {
          if (++asked <= calls) return params;
          throw new SortroomError("forbidden", {
            code: "audition-allowance",
            message: "The calls that were allowed for the audition are used up.",
            remedy: "Run it again, and allow more.",
          });
        },
      }),
  };
}
