import { expect, test } from "vitest";
import { figuresOf } from "#features/decisions/figures.ts";
import { recommend } from "#features/decisions/recommend.ts";

const drafts = (writer, changed, reviewed) => ({ [`changed:${writer}`]: changed, [`reviewed:${writer}`]: reviewed });
const AGENT = { route: "agent" };

function adviceOn(counts, setting = {}) {
  const topic = { step: "sort", category: "refund", description: "", route: "workflow", obstacles: {}, ...setting };
  const { advice, route, reason, count, of } = recommend(topic, figuresOf({ mails: 100, ...counts }), 200);
  return `${route ?? advice}: ${reason} ${count}/${of}`;
}

test.each([
  ["wait: too-little-mail 19/20", { mails: 19, ...drafts("workflow", 19, 19) }, {}],
  ["wait: too-few-reviews 9/10", drafts("workflow", 9, 9), {}],
  ["keep: workflow-holds 95/100", drafts("workflow", 5, 100), {}],
  // The same rate is chance in ten drafts, and a finding in a hundred.
  ["keep: workflow-holds 6/10", drafts("workflow", 4, 10), {}],
  ["agent: template-changed 40/100", drafts("workflow", 40, 100), {}],
  ["fix: template-changed 40/100", drafts("workflow", 40, 100), { obstacles: { agent: "no-agent" } }],
  ["person: template-changed 30/50", { ...drafts("workflow", 30, 50), ...drafts("agent", 45, 50) }, {}],
  ["agent: written-back 45/100", { "cause:written-back": 45, automatic: 55 }, {}],
  ["fix: lacks-data 60/100", { "cause:lacks-data": 60 }, {}],
  ["keep: workflow-holds 20/20", { "cause:other-request": 80, ...drafts("workflow", 0, 20) }, {}],
  ["keep: acknowledges 100/100", { "cause:acknowledged": 100, ...drafts("workflow", 0, 100) }, {}],
  ["keep: sends-itself 90/100", { automatic: 90 }, {}],
  ["keep: no-reply-needed 100/100", { noReply: 100 }, {}],
  ["fix: missorted 25/30", { mails: 5, reviewed: 30, "change:recategorised": 25 }, {}],
  ["keep: agent-holds 55/100", drafts("agent", 45, 100), AGENT],
  ["person: agent-changed 70/100", drafts("agent", 70, 100), AGENT],
  ["person: agent-changed 70/100", { "cause:for-agent": 100, ...drafts("agent", 70, 100) }, {}],
  ["person: agent-gives-up 70/100", { agentGaveUp: 70, "route:agent": 30 }, AGENT],
  ["workflow: template-held 48/50", drafts("workflow", 2, 50), AGENT],
  ["wait: too-few-reviews 0/10", { "cause:written-back": 45, ...drafts("workflow", 2, 50) }, AGENT],
  ["keep: people-answer 50/100", { "route:person": 50, ...drafts("workflow", 0, 50) }, { route: "person" }],
  ["agent: given-to-agent 80/100", { "change:given-to-agent": 80, ...drafts("agent", 8, 80) }, { route: "person" }],
  ["fix: needs-categories 100/200", {}, { category: null }],
  ["keep: categories-cover 170/200", { mails: 30 }, { category: null }],
])("%s", (expected, counts, setting) => {
  expect(adviceOn(counts, setting)).toBe(expected);
});

test("following its advice does not earn the opposite advice", () => {
  for (let changed = 0; changed <= 60; changed += 5) {
    for (const writtenBack of [0, 20, 40]) {
      const counts = { ...drafts("workflow", changed, 60), "cause:written-back": writtenBack };
      const there = adviceOn(counts).startsWith("agent");
      expect(there && adviceOn(counts, AGENT).startsWith("workflow")).toBe(false);
    }
  }
});
