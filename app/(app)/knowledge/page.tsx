import { PAGE } from "@/app/_client/paging.ts";
import { withFirstData } from "@/app/_server/first-data.tsx";
import { KnowledgeScreen } from "./screen.tsx";

const MEMORIES = [
  { limit: 1 },
  { status: "proposed", limit: PAGE.memories },
  { status: "accepted", limit: PAGE.memories },
] as const;

export default withFirstData(KnowledgeScreen, (read, { tab = "documents" }) =>
  Promise.all([
    read("listKnowledgeDrafts", {}),
    read("listMemories", { status: "proposed", limit: 1 }),
    tab === "documents" && read("listKnowledge", { limit: PAGE.documents }),
    tab === "skills" && read("listSkills", {}),
    ...(tab === "memory" ? MEMORIES.map((input) => read("listMemories", input)) : []),
  ]),
);
