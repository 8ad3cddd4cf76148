import type { Route } from "#engine/decision/decide.ts";
import { lowerBound } from "#features/auto-send/bound.ts";
import type { Cause } from "#features/reports/handling.ts";
import type { Figures } from "./figures.ts";
import type { Setting } from "./topics.ts";

const FEWEST_MAILS = 20;
const FEWEST_REVIEWS = 10;

/** The rates past which something should change. Editing is part of approving an agent's text, so it is allowed more. */
const TOO_OFTEN = { missorted: 0.15, workflow: 0.3, escalated: 0.3, agent: 0.5, unsorted: 0.25 };

type Reason =
  | "too-little-mail"
  | "too-few-reviews"
  | "missorted"
  | "template-changed"
  | "written-back"
  | "lacks-data"
  | "agent-changed"
  | "agent-gives-up"
  | "template-held"
  | "given-to-agent"
  | "needs-categories"
  | "workflow-holds"
  | "sends-itself"
  | "no-reply-needed"
  | "agent-holds"
  | "acknowledges"
  | "people-answer"
  | "categories-cover";

export interface Recommendation {
  /** `fix` is a change to the flow or its data that no switch makes. */
  advice: "wait" | "keep" | "switch" | "fix";
  /** Where to switch to. */
  route?: Route;
  reason: Reason;
  /** The evidence: the reason held for `count` mails out `of` these. */
  count: number;
  of: number;
}

type Share = Pick<Recommendation, "count" | "of">;

/** A rate counts only when it is past its limit with 95% confidence, so that a few mails flip no switch. */
const over = ({ count, of }: Share, limit: number) => of >= FEWEST_REVIEWS && lowerBound(count, of) > limit;
const under = ({ count, of }: Share, limit: number) => over({ count: of - count, of }, 1 - limit);
const rest = ({ count, of }: Share) => ({ count: of - count, of });

/** What the owner should do about one topic. `sorted` counts the requests that its Sort step saw, under any topic. */
export function recommend({ category, route, obstacles }: Setting, figures: Figures, sorted: number): Recommendation {
  const { mails, routes, drafts, changes } = figures;
  const ofMails = (count: number) => ({ count, of: mails });
  const because = (cause: Cause) => ofMails(figures.causes.find((one) => one.cause === cause)?.mails ?? 0);
  const template = { count: drafts.workflow.changed, of: drafts.workflow.reviewed };
  const agent = { count: drafts.agent.changed, of: drafts.agent.reviewed };
  const gaveUp = { count: figures.agentGaveUp, of: routes.agent + figures.agentGaveUp };
  const agentFails = over(agent, TOO_OFTEN.agent) || over(gaveUp, TOO_OFTEN.agent);
  const keep = (reason: Reason, share: Share): Recommendation => ({ advice: "keep", reason, ...share });
  const fix = (reason: Reason, share: Share): Recommendation => ({ advice: "fix", reason, ...share });
  const switchTo = (to: Route, reason: Reason, share: Share): Recommendation =>
    category === null || obstacles[to] ? fix(reason, share) : { advice: "switch", route: to, reason, ...share };

  // Mail that was moved out is no longer among the topic's own.
  const missorted = { count: changes.recategorised, of: Math.max(figures.reviewed, mails) };
  if (missorted.of >= FEWEST_MAILS && over(missorted, TOO_OFTEN.missorted)) return fix("missorted", missorted);
  if (mails < FEWEST_MAILS) return { advice: "wait", reason: "too-little-mail", count: mails, of: FEWEST_MAILS };

  if (category === null) {
    const share = { count: mails, of: sorted };
    return over(share, TOO_OFTEN.unsorted) ? fix("needs-categories", share) : keep("categories-cover", rest(share));
  }
  if (route === "person") {
    const given = ofMails(changes["given-to-agent"]);
    if (over(given, TOO_OFTEN.agent) && under(agent, TOO_OFTEN.agent))
      return switchTo("agent", "given-to-agent", given);
    return keep("people-answer", ofMails(routes.person));
  }

  const writtenBack = because("written-back");
  const templateFails = over(template, TOO_OFTEN.workflow) || over(writtenBack, TOO_OFTEN.escalated);
  // A branch can be drawn to the agent, too.
  if (route === "agent" || because("for-agent").count > mails / 2) {
    if (route === "agent" && under(template, TOO_OFTEN.workflow) && !templateFails && !obstacles.workflow)
      return switchTo("workflow", "template-held", rest(template));
    if (over(gaveUp, TOO_OFTEN.agent)) return switchTo("person", "agent-gives-up", gaveUp);
    if (agentFails) return switchTo("person", "agent-changed", agent);
    return agent.of < FEWEST_REVIEWS ? tooFewReviews(agent) : keep("agent-holds", rest(agent));
  }

  const escalate = (reason: Reason, share: Share) => switchTo(agentFails ? "person" : "agent", reason, share);
  if (over(template, TOO_OFTEN.workflow)) return escalate("template-changed", template);
  if (templateFails) return escalate("written-back", writtenBack);
  if (over(because("lacks-data"), TOO_OFTEN.escalated)) return fix("lacks-data", because("lacks-data"));
  if (because("acknowledged").count > mails / 2) return keep("acknowledges", because("acknowledged"));
  if (because("for-people").count > mails / 2) return keep("people-answer", ofMails(routes.person));
  if (figures.automatic > mails / 2) return keep("sends-itself", ofMails(figures.automatic));
  if (figures.noReply > mails / 2) return keep("no-reply-needed", ofMails(figures.noReply));
  return template.of < FEWEST_REVIEWS ? tooFewReviews(template) : keep("workflow-holds", rest(template));
}

function tooFewReviews({ of }: Share): Recommendation {
  return { advice: "wait", reason: "too-few-reviews", count: of, of: FEWEST_REVIEWS };
}
