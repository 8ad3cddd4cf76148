// What is timed, in order: reading first, since writing changes what is there to read.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { orderOf, startShop } from "../../test/support/shop-servers.ts";
import { until } from "../stage.ts";
import { PUBLISHER, REGULAR, SUPPLIER, TALKER } from "./shop.ts";

export interface Doors {
  /** An operation, as the pages call it. */
  call(name: string, input?: object): ReturnType<Response["json"]>;
  api(path: string, body?: object): ReturnType<Response["json"]>;
  page(path: string): Promise<unknown>;
  mcp(tool: string, input?: object): Promise<unknown>;
  cli(...args: string[]): Promise<unknown>;
  /** Times work that can be repeated. */
  read(name: string, work: () => Promise<unknown>): Promise<void>;
  once<Result>(name: string, work: () => Promise<Result>): Promise<Result>;
}

export async function callEverything({ call, api, page, mcp, cli, read, once }: Doors, data: string, mails: number) {
  const [{ id: mailboxId, flowId }] = (await call("listMailboxes")).items;
  const listed = async (query: string) => (await api(`/conversations?limit=200&${query}`)).items;
  const opened = (query: string, at = 0) => listed(query).then((items) => api(`/conversations/${items[at].id}`));
  const regular = await opened(`address=${REGULAR}&place=approval`);
  const [long, invoice] = [await opened(`address=${TALKER}`), await opened(`address=${SUPPLIER}`)];
  const [pdf, box, flow] = [invoice.messages[0].id, `/mailboxes/${mailboxId}`, `/flows/${flowId}`];
  const { definition, revision } = await api(flow).then((found) => found.draft ?? found);
  const [category] = Object.keys(definition.steps.sort.categories);
  const write = (name: string, input: object, note = "") => once(`call ${name}${note}`, () => call(name, input));
  const polling = (path: string, done: (answer: Awaited<ReturnType<typeof api>>) => boolean) =>
    until(async () => done(await api(path)), 200);

  const leaving: (() => void)[] = [];
  const orders = Array.from({ length: mails / 100 }, (_, at) => orderOf(`${5000 + at}`, REGULAR));
  const shop = await startShop("woocommerce", orders, (stop: () => void) => leaving.push(stop));
  await call("allowHost", { host: shop.host });
  await call("connectShop", shop.connection);
  await write("findProposals", { mailboxId });
  const topics = (await api("/topics")).items;
  await once("an audition, to its end", async () => {
    await call("startAudition", { mailboxId });
    await polling(`${box}/audition`, ({ audition }) => audition.status !== "running");
  });

  const names = {
    [mailboxId]: "ID",
    [flowId]: "ID",
    [regular.id]: "REGULAR",
    [long.id]: "LONG",
    [invoice.id]: "PDF",
    [pdf]: "PDF",
  };
  const named = (text: string) => text.replace(new RegExp(Object.keys(names).join("|"), "g"), (id) => names[id] ?? "");
  const paths =
    `/status /decisions?days=365 /insights?days=365&series=true /insights/team?days=365 /insights/export?days=365
    ${flow}/topic-examples?step=sort&category=${category} ${flow}/keywords ${flow}/callers ${flow}/runs ${flow} ${flow}/export
    ${flow}/difference /flows /imports /topics /proposals /proposals/${topics[0].id}/examples ${box}/unanswered ${box}/audition
    ${box}/audition/mails ${box}/sent-proposals /shops /tables /holidays?timeZone=Europe/Prague /tags /views /promises /stranded
    /conversations?place=approval&sort=urgency /conversations?place=mine /conversations?due=overdue&sort=deadline
    /conversations?tag=topic-1 /conversations?priority=urgent /conversations?rung=agent /conversations?category=${category}
    /conversations?address=${REGULAR} /conversations?q=card&sort=urgency /selection?place=approval /selection?q=card
    /conversations/${long.id}?mails=1000 /insights/earned /messages/${pdf}/previews /messages/${pdf}/attachments/0`.split(
      /\s+/,
    );
  for (const { id } of [regular, long])
    for (const part of ["", "/rows", "/promises", "/snippets", "/mentionable"])
      paths.push(`/conversations/${id}${part}`);
  for (const path of paths) await read(`API ${named(path).replace(topics[0].id, "ID")}`, () => api(path));

  const pages = `/inbox /inbox?place=mine /inbox?conversation=${regular.id} /inbox?conversation=${long.id} /promises /decisions
    /inbox?conversation=${invoice.id} /history /topics /audition /insights /insights?tab=team /insights?tab=proposals /flows ${flow}
    /tables /knowledge /settings/shops /settings/model /settings${box}`;
  for (const path of pages.split(/\s+/)) await read(`page ${named(path)}`, () => page(path));

  const tools: [string, object][] = [
    ["list_waiting", {}],
    ["search_mail", { address: REGULAR }],
    ["read_conversation", { conversation: regular.id }],
    ["read_conversation", { conversation: long.id }],
    ["read_insights", { topics: true, days: 365 }],
    ["read_insights", { team: true, days: 365 }],
    ["read_flow", { flow: flowId }],
    ["try_flow", { flow: flowId, mail: pdf }],
  ];
  for (const [tool, input] of tools) await read(`MCP ${tool} ${named(JSON.stringify(input))}`, () => mcp(tool, input));

  const calls: [string, object][] = [
    ["listRecipients", {}],
    ["listBranches", {}],
    ["getMessageHtml", { id: (await opened(`address=${PUBLISHER}`)).messages[0].id }],
    ["getEncoder", {}],
    ["flowResources", { id: flowId }],
    ["flowTraffic", { id: flowId }],
    ["tryFlow", { id: flowId, messageId: regular.messages[0].id, definition }],
    ["suggestCategory", { id: regular.run.id }],
    ["translateMail", { id: long.messages[0].id, language: "de" }],
    ["summariseConversation", { id: long.id, language: "de" }],
    ["testShop", { name: "woocommerce" }],
  ];
  for (const [name, input] of calls) await read(`call ${name}`, () => call(name, input));

  await write("compareCare", { id: flowId, step: "sort" });
  await write("proposeFromSent", { mailboxId });
  definition.steps["old 0"].template += " Thank you.";
  const saved = await write("saveFlowDraft", { id: flowId, base: revision, definition });
  await once("a replay, to its end", async () => {
    await call("startReplay", { id: flowId });
    await polling(`${flow}/replay`, ({ status }) => status !== "running");
  });
  await write("publishFlow", { id: flowId, revision: saved.revision });
  await write("switchTopic", { id: flowId, step: "sort", category, route: "person" });

  const [draft] = regular.drafts;
  await write("suggestWording", { id: draft.id, revision: draft.revision, task: "write" });
  await write("tagConversation", { id: long.id, add: ["long"], priority: "urgent" });
  await write("startConversation", { mailboxId, to: REGULAR, subject: "News", text: "We will call you by Friday." });
  await write("forwardMail", { id: invoice.id, to: "books@example.com", text: "Please pay." });
  const other = await opened(`address=${REGULAR}&place=approval`, 3);
  await write("approveDraft", { id: other.drafts[0].id, revision: other.drafts[0].revision });
  await write("mergeConversations", {
    id: regular.id,
    otherId: (await opened(`address=${REGULAR}&place=approval`, 5)).id,
  });
  const { messages } = await api(`/conversations/${long.id}?mails=1000`);
  const messageIds = messages
    .slice(messages.length / 2)
    .flatMap(({ id, direction }: Record<string, string>) => (direction === "in" ? id : []));
  await write("splitConversation", { id: long.id, messageIds });
  const [half, rest] = await listed(`address=${TALKER}`);
  await write("mergeConversations", { id: half.id, otherId: rest.id }, " LONG");
  for (const action of [{ type: "tag", add: ["all"] }, { type: "reject" }, { type: "close" }, { type: "rerun" }]) {
    const { conversations } = await api(`/selection?${action.type === "rerun" ? "tag=topic-1" : "place=approval"}`);
    const { id } = await write("decideConversations", { conversations, action }, ` ${action.type}`);
    if (action.type !== "rerun") await write("undoDecisions", { id }, ` ${action.type}`);
  }
  await write("answerUnansweredHistory", { mailboxId });
  await write("mergeTopics", { id: topics.at(-1).id, into: topics.at(-2).id });
  await write("acceptTopics", { topics: topics.slice(0, -1).map(({ id }: { id: string }) => ({ id })) });

  const [history, flowFile] = [join(data, "history.mbox"), join(data, "flow.json")];
  await once("API table upload", () =>
    api("/tables?name=more&addressColumn=email", readFileSync(join(data, "orders.csv"))),
  );
  await once("CLI topics", () => cli("topics", history, "--address", "support@shop.example"));
  await once("CLI triage", () => cli("triage", history, "--flow", flowFile, "--json"));
  for (const stop of leaving) stop();
}
