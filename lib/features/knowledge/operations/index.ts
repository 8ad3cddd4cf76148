export {
  deleteKnowledge,
  getKnowledge,
  listKnowledge,
  saveKnowledge,
  searchKnowledge,
  uploadKnowledge,
} from "./documents.ts";
export { acceptKnowledgeDraft, dismissKnowledgeDraft, listKnowledgeDrafts, saveKnowledgeDraft } from "./drafts.ts";
