import { PAGE } from "@/app/_client/paging.ts";
import { withFirstData } from "@/app/_server/first-data.tsx";
import { listAt } from "./list/list-input.ts";
import { InboxScreen } from "./screen.tsx";

export default withFirstData(InboxScreen, async (read, asked) => {
  const named = asked.conversation ? await read("getConversation", { id: asked.conversation }) : undefined;
  const list = await read("listConversations", listAt({ ...asked, place: asked.place ?? named?.view }).input);
  const first = list?.items[0];
  const open = asked.conversation ? named : first && (await read("getConversation", { id: first.id }));
  await Promise.all([
    !first && read("listConversations", { limit: 1, countUpTo: 1 }),
    open && read("listAssignees", {}),
    open?.address && read("listCustomerRows", { id: open.id, source: "table" }),
    open?.address && read("listConversations", { address: open.address, limit: PAGE.history + 1 }),
  ]);
});
