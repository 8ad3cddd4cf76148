import { servingAny } from "#platform/db/sharing.ts";
import { earlierActions } from "./actions.ts";
import { briefingFor } from "./briefing.ts";
import { acceptedMemories } from "./memory.ts";
import { skills as skillTable } from "./schema.ts";
import type { ToolConnections } from "./servers/connections.ts";
import type { Session } from "./session.ts";
import { runScript } from "./tools/code.ts";
import { attachmentTool, knowledgeTool } from "./tools/documents.ts";
import { askColleague, handOver, proposeReply } from "./tools/finish.ts";
import { lookupTools } from "./tools/lookups.ts";
import { readThread, searchEarlierMail, threadOf } from "./tools/mail.ts";
import { serverTools } from "./tools/mcp.ts";
import { proposeNote, readResult, updateScratchpad, useSkill } from "./tools/notes.ts";
import type { Agent } from "./tools/tool.ts";
import { findTools } from "./tools/tool-search.ts";
import { delegate } from "./tools/workers.ts";

/** Gives a session the tools that its step allows and that have something to work on. */
export async function equip(session: Session, connections: ToolConnections): Promise<Agent> {
  const { settings, binding } = session;
  const may = (group: (typeof settings.tools)[number]) => (settings.tools.includes(group) ? binding : undefined);
  const [history, lookups, memory, skilled] = [may("history"), may("lookups"), may("memory"), may("skills")];
  const [knowledge, attachments] = [may("knowledge"), may("attachments")];
  const skills =
    (await skilled?.store.db
      .select()
      .from(skillTable)
      .where(servingAny(skillTable.mailboxIds, [skilled.mailbox.id]))
      .orderBy(skillTable.name)) ?? [];
  const memories = memory ? await acceptedMemories(memory.store, memory.mailbox.id, memory.address) : [];
  const actions = binding?.conversationId ? await earlierActions(binding.store, binding.conversationId) : [];
  const fromEarlierRuns = actions.filter(({ runId }) => runId !== binding?.runId);
  const outside = [
    ...(lookups ? lookupTools(lookups) : []),
    ...(binding ? await serverTools(binding, settings.servers, connections) : []),
  ];
  const tools = [
    knowledge && knowledgeTool(knowledge),
    readThread,
    attachments && attachmentTool(attachments, await threadOf(session)),
    history && searchEarlierMail(history),
    ...outside,
    outside.length > 0 && findTools,
    settings.tools.includes("code") && outside.some(({ kind }) => kind === "read") && runScript,
    readResult,
    updateScratchpad,
    skills.length > 0 && useSkill(skills),
    memory?.address && proposeNote(memory),
    settings.workers && delegate,
    settings.tools.includes("ask") && askColleague,
    proposeReply,
    handOver,
  ].flatMap((tool) => tool || []);
  const done = fromEarlierRuns.map(({ name, input, outcome }) => `${name} ${JSON.stringify(input)}: ${outcome}`);
  const background = { skills, memories, earlierActions: done };
  return { ...session, tools, ...background, briefing: briefingFor(session, background) };
}
