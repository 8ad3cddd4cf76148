import { flowOf } from "./app.ts";
import { DEAD_PORT } from "./dead-port.ts";
import { DANA, MARK } from "./two-mailboxes.ts";

/** Names a thing of theirs, so it must be refused. An administrator's same call must find the thing. */
const at = (input, upload = undefined) => ({ input, upload, aimed: true });
/** May well succeed, but must show and change nothing of theirs. */
const near = (input = {}, upload = undefined) => ({ input, upload, aimed: false });

const each = (names, ...probes) => Object.fromEntries(names.split(/\s+/).map((name) => [name, probes]));

/** How somebody who is kept to `ours` might reach `theirs`, by every operation that is not for administrators alone. */
export function operationProbes(ours, theirs) {
  const mailboxId = theirs.mailbox;
  const mailboxIds = [mailboxId];
  const conversation = { id: theirs.conversation, latestMessageId: theirs.message };
  const draft = { id: theirs.draft, revision: 2 };
  const flow = { id: theirs.flow, flowId: theirs.flow, revision: theirs.flowRevision, number: 1 };
  const own = { id: ours.flow };
  const { definition } = ours;
  const lookUp = { kind: "lookup", source: "table", table: "orders", as: "order", next: "answer" };
  const reading = flowOf({ find: lookUp, answer: { kind: "reply", template: "{{ order.status }}" } });
  const attaching = flowOf({ answer: { kind: "reply", template: "Here.", attachments: [theirs.flowFile] } });
  const calling = flowOf({ call: { kind: "call", flow: { id: theirs.flow, version: 1 } } });
  const asking = flowOf({ agent: { kind: "agent", instructions: "Help." } });
  const trials = (more = {}) => [
    at({ ...flow, ...more }),
    at({ ...own, messageId: theirs.message, ...more }),
    near({ ...own, mailboxId, ...more }),
    ...[reading, asking].map((one) => near({ ...own, messageId: ours.message, definition: one, ...more })),
  ];
  const note = { title: "Returns", text: "Send it back." };
  const skill = { name: "returns", description: "Ours", instructions: "Ours" };
  const route = { ...flow, step: "answer", templateKey: "key", rung: "rule" };
  const table = { name: "orders", addressColumn: "e-mail" };
  const rows = `E-mail,Status\n${DANA},lost\n`;
  const file = (value) => Buffer.from(JSON.stringify(value)).toString("base64");

  return {
    // Lists, which must leave theirs out.
    ...each(
      `getAssistantSkill getStatus getModel getFlowSchema listStarters listBranches listMailboxes listAssignees listAssistants myAccount listFlows
      listCategories listDrafts listSenderRules listSnippets listTables listKnowledge listKnowledgeDrafts listSkills
      listEarnedSending listHistoryImports`,
      near(),
    ),
    ...each(
      "listConversations listMessages listMemories",
      near(),
      near({ mailboxId }),
      near({ q: "my", address: DANA }),
    ),
    listDecisions: [near(), near({ mailboxId })],
    listTopicExamples: [at({ ...flow, step: "sort" }), near({ ...own, step: "sort", mailboxId })],
    switchTopic: [at({ ...flow, step: "sort", category: "order", route: "person" })],
    ...each("getInsights exportInsights", near(), near({ table: "categories" }), near({ mailboxId })),
    getTeamReport: [near(), near({ mailboxId })],
    ...each("listTopics findProposals nameTopics", near(), near({ mailboxId })),
    listProposals: [near({ status: "all" })],
    searchKnowledge: [near({ q: "returns terms" })],

    // The inbox.
    ...each(
      "getConversation listPresent closeConversation reopenConversation undoDecision answerForwarded markSeen",
      at(conversation),
    ),
    ...each("fillSnippets forwardMail", at({ ...conversation, to: DANA })),
    startConversation: [{ mailboxId }, { mailboxId: ours.mailbox, about: theirs.conversation }].map((where) =>
      at({ ...where, to: DANA, subject: "Hello", text: "Hello" }),
    ),
    ...each("listRecipients getSignature setSignature", near({ signature: "Bye" })),
    listCustomerRows: [at(conversation), near({ id: ours.conversation })],
    pickRow: [at({ id: theirs.run, position: 0, row: 0 })],
    splitConversation: [at({ ...conversation, messageIds: [theirs.message] })],
    ...each(
      "mergeConversations linkConversations",
      at({ ...conversation, otherId: ours.conversation }),
      at({ id: ours.conversation, otherId: theirs.conversation }),
    ),
    ...each("addNote writeReply proposeReply", at({ ...conversation, text: "Hello" })),
    ...each("getAgentRequest saveCase", at({ conversationId: theirs.conversation })),
    ...each("listPreviews getMessageHtml getMessageSource getAttachment", at({ id: theirs.message, position: 0 })),
    ...each("approveDraft rejectDraft retryDraft markDraftSent undoApproval listLikeDrafts", at(draft)),
    ...each("summariseConversation listConversationPromises", at({ ...conversation, language: "en" })),
    translateMail: [at({ id: theirs.message, language: "en" })],
    ...each("suggestWording setPromise", at({ ...draft, task: "rewrite" })),
    listPromises: [near(), near({ status: "offered" })],
    approveDrafts: [near({ drafts: [draft] })],
    editDraft: [at({ ...draft, text: "Hello" }), at({ id: ours.draft, revision: 1, attachments: [theirs.file] })],
    getDraftAttachment: [at({ ...draft, fileId: theirs.file }), near({ id: ours.draft, fileId: theirs.file })],
    uploadAttachment: [near({ name: "a.txt", type: "text/plain" }, "Ours")],
    assignConversation: [
      at({ ...conversation, assigneeId: null }),
      near({ id: ours.conversation, assigneeId: theirs.colleague }),
    ],
    snoozeConversation: [at({ ...conversation, until: Date.now() + 1e7 })],
    tagConversation: [at({ ...conversation, add: ["ours"] })],
    ...each("listMentionable dismissMentions dismissMentionsByToken", at(conversation)),
    ...each("listTags listSavedViews selectConversations", near(), near({ mailboxId })),
    saveView: [near({ name: "Theirs", query: { mailboxId: "any" } })],
    ...each("deleteView undoDecisions", near({ id: "none" })),
    decideConversations: [{ type: "close" }, { type: "tag", add: ["ours"] }].map((action) =>
      near({ conversations: [{ id: theirs.conversation, seen: "" }], action }),
    ),
    markAllSeen: [near(), near({ mailboxId })],
    deleteNote: [at({ id: theirs.note })],
    reportPresence: [
      at({ tab: "one", conversationId: theirs.conversation }),
      near({ tab: "one", conversationId: null }),
    ],
    setSendingPaused: [at({ paused: true, mailboxId }), near({ paused: true }), near({ paused: false })],
    setSenderRule: [
      at({ ...conversation, blocked: true }),
      ...[true, false].map((on) => near({ id: ours.conversation, noModel: on })),
    ],
    changeSenderRule: [at({ address: `c@${MARK}.example`, blocked: false }), near({ address: DANA, blocked: false })],
    // Snippets belong to the team, and to no mailbox.
    saveSnippet: [near({ name: "Bye", text: "Bye" })],
    deleteSnippet: [near({ id: "none" })],

    // Runs, the agent and what is learned.
    ...each("getRunTimeline getRunTrial", at({ runId: theirs.run })),
    ...each(
      "redoRun similarMails suggestCategory correctCategory settleRequest giveToAgent",
      at({ id: theirs.run, category: null, place: 0 }),
    ),
    getToolResult: [
      at({ runId: theirs.agentRun, eventId: theirs.toolResult }),
      near({ runId: ours.run, eventId: theirs.toolResult }),
    ],
    rewindAgent: [
      at({ runId: theirs.agentRun, eventId: theirs.turn }),
      near({ runId: ours.run, eventId: theirs.turn }),
    ],
    decideToolCall: [at({ id: theirs.toolCall, approve: true })],
    answerAgentQuestion: [at({ id: theirs.question, answer: "Yes" })],
    countStranded: [near(), near({ mailboxId })],
    rerunConversations: [near(), near({ mailboxId }), near({ flowId: theirs.flow })],
    forgetExample: [at({ id: theirs.example })],
    addMemory: [at({ mailboxId, text: "Be brief." })],
    ...each("acceptMemory deleteMemory", at({ id: theirs.memory })),

    // Flows.
    ...each(
      `listFlowCallers getFlow getFlowVersion listFlowVersions compareFlow flowTraffic listKeywords exportFlow publishFlow rollBackFlow deleteFlow
      discardFlowDraft getReplay stopReplay countFlowRuns describeFlowExport listCases exportCases listEvals startEval`,
      at(flow),
    ),
    shareFlow: [at({ ...flow, shared: true })],
    flowResources: [at(flow), near(), near(own)],
    listTrialMails: [at(flow), near(own)],
    tryFlow: trials(),
    previewRequest: [at({ ...flow, step: { kind: "webhook", url: `http://127.0.0.1:${DEAD_PORT}` } })],
    testRequest: [at({ ...flow, step: { kind: "webhook", url: `http://127.0.0.1:${DEAD_PORT}` } })],
    previewTemplate: trials({ step: "answer", template: "{{ order.status }} {{ mail.subject }}" }),
    createCalledFlow: [at({ ...flow, definition }), near({ ...own, definition: attaching })],
    createFlow: [
      near({ definition: calling }),
      near({ definition }),
      near({ definition: reading }),
      near({ definition: attaching }),
    ],
    importFlow: [at({ ...flow, file: file(definition) }), near({ file: file(attaching), naming: theirs.flowFile })],
    saveFlowDraft: [
      at({ ...flow, base: flow.revision, definition }),
      near({ ...own, base: ours.flowRevision, definition: attaching }),
    ],
    proposeFlowChange: [at({ ...flow, name: "Ours" }), near(attaching)],
    keepFlowSuggestions: [at({ ...flow, steps: ["answer"] })],
    sayFlowChange: [at({ ...flow, wish: "Be brief" }), near({ ...own, wish: "Look up the order" })],
    uploadFlowFile: [near({ name: "a.txt" }, "Ours")],
    setMailboxFlow: [at({ id: mailboxId, flow: null }), at({ id: ours.mailbox, flow: { id: theirs.flow } })],
    compareCare: [at({ ...flow, step: "answer" })],
    startReplay: [at(flow), near({ ...own, mailboxId })],
    ...each("startAudition stopAudition getAudition listAuditionMails", at({ mailboxId })),
    ...each("importHistory uploadHistory", at({ mailboxId }, "")),
    ...each("proposeFromSent getSentProposals", at({ mailboxId })),
    ...each(
      "listUnansweredHistory answerUnansweredHistory dismissUnansweredHistory restoreUnansweredHistory",
      at({ mailboxId, ids: [] }),
      near({ mailboxId: ours.mailbox, ids: [theirs.conversation] }),
    ),

    // Cases and insights.
    ...each("getCase updateCase deleteCase", at({ id: theirs.savedCase, name: "Ours", expected: { outcome: "done" } })),
    importCases: [at(flow, '{"text": "Hello", "outcome": "done"}')],
    ...each("getEval stopEval deleteEval", at({ id: theirs.evaluation })),
    ...each("getProposalExamples acceptProposal dismissProposal restoreProposal", at({ id: theirs.proposal })),
    acceptTopics: [at({ topics: [{ id: theirs.topic }] })],
    editTopic: [at({ id: theirs.topic, name: "Mine" })],
    mergeTopics: [at({ id: theirs.topic, into: theirs.topic })],
    ...each("promoteTemplate demoteTemplate", at(route)),

    // Tables, knowledge and skills.
    ...each("sampleTable refreshTable deleteTable", at({ id: theirs.table })),
    shareTable: [at({ id: theirs.table, mailboxIds: [ours.mailbox] })],
    previewTable: [at({ id: theirs.table }, rows), at({ url: theirs.shopUrl, secret: `${MARK}-key` }, "")],
    saveTable: [
      at({ ...table, id: theirs.table }, rows),
      at({ ...table, name: "more", mailboxIds }, rows),
      near(table, rows),
    ],
    ...each("getKnowledge deleteKnowledge", at({ id: theirs.document })),
    ...each(
      "saveKnowledge saveKnowledgeDraft",
      at({ ...note, id: theirs.document, revision: 1 }),
      at({ ...note, mailboxIds }),
      near({ ...note, mailboxIds: ["*"] }),
    ),
    uploadKnowledge: [at({ name: "new.txt", mailboxIds }, "Ours"), near({ name: "terms.txt", replace: true }, "Ours")],
    ...each("acceptKnowledgeDraft dismissKnowledgeDraft", at({ id: theirs.knowledgeDraft })),
    saveSkill: [at({ ...skill, replaces: "returns" }), at({ ...skill, name: "more", mailboxIds }), near(skill)],
    deleteSkill: [at(skill)],

    // One's own account.
    renameMe: [near({ name: "Petr" })],
    createApiToken: [near({ name: "Script", scopes: ["read"] })],
    revokeApiToken: [near({ id: theirs.token })],
    disconnectAssistant: [at({ id: theirs.connection })],
    ...each("describeConsent giveConsent", near({ query: ours.consentQuery, scopes: ["read"], mailboxIds })),
  };
}

/** The same for the tools of MCP and WebMCP. */
export function toolProbes(ours, theirs) {
  const { conversation, flow, message } = theirs;
  return {
    ...each("agent_onboarding list_waiting read_insights get_flow_schema", near()),
    search_mail: [near({ q: "my" }), near({ address: DANA })],
    read_conversation: [at({ conversation }), near({ conversation: ours.conversation, mail: message })],
    save_reply_draft: [at({ conversation, latestMail: message, text: "Hello" })],
    explain_run: [at({ run: theirs.agentRun })],
    read_flow: [at({ flow }), near()],
    save_flow_draft: [at({ flow, revision: theirs.flowRevision, name: "Ours" })],
    try_flow: [at({ flow, text: "Hello" }), at({ flow: ours.flow, mail: message })],
    replay_flow: [at({ flow })],
    read_knowledge: [at({ id: theirs.document }), near(), near({ q: "returns" })],
    save_knowledge_draft: [at({ id: theirs.document, revision: 1, title: "Returns", text: "Send it back." })],
  };
}
