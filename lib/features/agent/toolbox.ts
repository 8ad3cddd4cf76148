import { servingAny } from "#platform/db/sharing.ts";
import { earlierActions } from "./actions.ts";
import { briefingFor } from "./briefing.ts";
import { acceptedMemories } from "./memory.ts";
import { skills as skillTable } from "./schema.ts";
import type { ToolConnections } from "./servers/connections.ts";
import type { Session } from "./session.ts";
import { takeOverIn } from "./take-over.ts";
import { branchTool } from "./tools/branches.ts";
import { runScript } from "./tools/code.ts";
import { attachmentTool, knowledgeTool } from "./tools/documents.ts";
import { askColleague, handOver, proposeReply } from "./tools/finish.ts";
import { lookupTools } from "./tools/lookups.ts";
import { readThread, searchEarlierMail, threadOf } from "./tools/mail.ts";
import { serverTools } from "./tools/mcp.ts";
import { proposeNote, readResult, skillTool, updateScratchpad } from "./tools/notes.ts";
import { type Agent, type Tools, traitsOf } from "./tools/tool.ts";
import { findTools } from "./tools/tool-search.ts";
import { delegate } from "./tools/workers.ts";

/** Gives a session the tools that its step allows and that have something to work on. */
export async function equip(session: Session, connections: ToolConnections): Promise<Agent> {
  const { settings, binding, context } = session;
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
  const fromServers = binding && (await serverTools(binding, settings.servers, connections));
  const outside = { ...(lookups && lookupTools(lookups)), ...fromServers };
  const kinds = Object.values(outside).map((tool) => traitsOf(tool).kind);
  const earlier = Object.entries((await context.ports.conversation?.foundEarlier()) ?? {});
  const foundEarlier = Object.fromEntries(earlier.filter(([name]) => !Object.hasOwn(context.variables, name)));
  const takeOver = takeOverIn(context, foundEarlier);
  const branches = (settings.tools.includes("lookups") && takeOver?.branches()) || [];
  const possible = {
    search_knowledge: knowledge && knowledgeTool(knowledge),
    read_thread: readThread,
    read_attachment: attachments && attachmentTool(attachments, await threadOf(session)),
    search_earlier_mail: history && searchEarlierMail(history),
    ...outside,
    run_branch: branches.length > 0 && branchTool(branches),
    find_tools: kinds.length + branches.length > 0 && findTools,
    run_script: settings.tools.includes("code") && kinds.includes("read") && runScript,
    read_result: readResult,
    update_scratchpad: updateScratchpad,
    use_skill: skills.length > 0 && skillTool(skills),
    propose_note: memory?.address && proposeNote(memory),
    delegate: settings.workers && delegate,
    ask_colleague: settings.tools.includes("ask") && askColleague,
    propose_reply: proposeReply(takeOver),
    hand_over: handOver,
  };
  const tools = Object.fromEntries(Object.entries(possible).filter(([, tool]) => tool)) as Tools;
  const done = fromEarlierRuns.map(({ name, input, outcome }) => `${name} ${JSON.stringify(input)}: ${outcome}`);
  const background = { skills, memories, earlierActions: done, foundEarlier, takeOver };
  return { ...session, tools, ...background, briefing: briefingFor(session, background) };
}
