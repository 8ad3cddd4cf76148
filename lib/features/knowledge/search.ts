import { count, inArray, not, sql } from "drizzle-orm";
import { among, prepared } from "#platform/db/query.ts";
import { bestMatches } from "#platform/db/search.ts";
import { servingAny } from "#platform/db/sharing.ts";
import type { Store } from "#platform/db/store.ts";
import { inTitle } from "./indexing.ts";
import { closenessTo } from "./meaning.ts";
import type { Passage } from "./passages.ts";
import { knowledgeDocuments, knowledgePassages } from "./schema.ts";
import { stemsByWord } from "./stems.ts";

export type FoundPassage = Passage & { id: string; documentId: string };

/** Bounds the time that a pasted mail takes as a query. */
const MOST_WORDS = 16;
const TITLE_WEIGHT = 0.3;
/** How many of the best matches by words are weighed against meaning. */
const CANDIDATES = 50;
/** Any text is somewhat close to any other. */
const CLOSE_ENOUGH = 0.3;

/**
 * The passages that match best, whatever the accents and word endings, and with the encoder by meaning too. Drafts are
 * never found. Never call it inside a transaction.
 */
export async function searchKnowledge(
  store: Store,
  query: string,
  most: number,
  mailboxIds: string[] | null,
): Promise<FoundPassage[]> {
  const words = [...new Map(stemsByWord(query).map((stems) => [stems[0], stems])).values()].slice(0, MOST_WORDS);
  const [{ total } = { total: 0 }] = await countPassages(store);
  const sought = words.flatMap((forms) => [
    { forms, weight: 1 },
    { forms: forms.map(inTitle), weight: TITLE_WEIGHT },
  ]);
  const closeness = total > 0 && query.trim() ? await closenessTo(store, query) : undefined;
  const except = await withheldFrom(store, mailboxIds);
  const byWords = await bestMatches(store, "passages", sought, { most: closeness ? CANDIDATES : most, total, except });
  for (const id of except) closeness?.delete(id);
  const allRare = words.length * Math.log(1 + total);
  const ids = (closeness ? ranked(closeness, byWords, allRare) : [...byWords.keys()]).slice(0, most);
  const found = await passagesById(store, { ids: JSON.stringify(ids) });
  return found.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}

/**
 * A few shared words only tip the balance, but a passage that has all of a query's rare words, such as a product's code,
 * wins whatever it means. `allRare` is the score by words of such a passage.
 */
function ranked(closeness: Map<string, number>, byWords: Map<string, number>, allRare: number): string[] {
  const scores = new Map<string, number>();
  for (const [id, close] of closeness) if (close >= CLOSE_ENOUGH) scores.set(id, close);
  for (const [id, score] of byWords) {
    const share = score / allRare;
    scores.set(id, (closeness.get(id) ?? CLOSE_ENOUGH) + 0.2 * share + 0.5 * share ** 3);
  }
  return [...scores].sort(([, one], [, other]) => other - one).map(([id]) => id);
}

/** The passages of documents that serve none of the mailboxes. */
async function withheldFrom({ db }: Store, mailboxIds: string[] | null): Promise<string[]> {
  const serving = servingAny(knowledgeDocuments.mailboxIds, mailboxIds);
  if (!serving) return [];
  const others = db.select({ id: knowledgeDocuments.id }).from(knowledgeDocuments).where(not(serving));
  const passages = await db
    .select({ id: knowledgePassages.id })
    .from(knowledgePassages)
    .where(inArray(knowledgePassages.documentId, others));
  return passages.map(({ id }) => id);
}

const countPassages = prepared((db) => db.select({ total: count() }).from(knowledgePassages));

const passagesById = prepared((db) =>
  db
    .select({
      id: knowledgePassages.id,
      documentId: knowledgePassages.documentId,
      title: knowledgePassages.title,
      text: knowledgePassages.text,
    })
    .from(knowledgePassages)
    .where(among(knowledgePassages.id, sql.placeholder("ids"))),
);
