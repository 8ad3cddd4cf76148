import { createHash } from "node:crypto";
import { and, eq } from "drizzle-orm";
import type { RunScope } from "#core/runs/scope.ts";
import { previewType } from "#engine/mail/previews.ts";
import { isEncodedFile, withoutDataUrl } from "#engine/steps/answer-files.ts";
import type { StoredFile } from "#engine/steps/change.ts";
import type { Ports, WantedFile } from "#engine/steps/ports.ts";
import { invalid, overLimit } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { isObject } from "#platform/base/json.ts";
import { SECOND } from "#platform/base/time.ts";
import { files } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { guardedFetch, webAddress } from "#platform/net/fetch.ts";
import { refusedWith } from "#platform/net/problems.ts";
import { requireSecretFor } from "#platform/net/secrets.ts";
import { drafts } from "./schema.ts";

const MOST_MEGABYTES = 10;
export const MOST_FILE_BYTES = MOST_MEGABYTES * 1024 * 1024;

export type NewFile = typeof files.$inferInsert;

/** The answer with a reference in the place of each file in it, so that no run, page or prompt carries its base64. */
export function takeFilesOut(answer: unknown): { rest: unknown; taken: NewFile[] } {
  const taken: NewFile[] = [];
  function without(value: unknown, name: string): unknown {
    if (Array.isArray(value)) return value.map((item) => without(item, name));
    if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, without(one, key)]));
    if (typeof value !== "string" || !isEncodedFile(value)) return value;
    const file = fileOf(Buffer.from(withoutDataUrl(value), "base64"), name);
    taken.push(file);
    return { storedFile: file.id } satisfies StoredFile;
  }
  return { rest: without(answer, "answer"), taken };
}

/** Only a live run has it, since it stores what it fetches. */
export function filesPort(store: Store, scope: RunScope): Ports["keepFiles"] {
  if (!scope.runId) return undefined;
  return async (wanted) => {
    const kept: NewFile[] = [];
    for (const one of wanted) {
      const file = fileOf(await contentOf(store, scope, one), one.name);
      // A step that a crash repeats, or that two requests come to, then stores and attaches it once.
      const id = createHash("sha256")
        .update(`${scope.runId} ${file.name} `)
        .update(file.content)
        .digest("hex")
        .slice(0, 32);
      kept.push({ ...file, id });
    }
    if (kept.reduce((total, { size }) => total + size, 0) > MOST_FILE_BYTES) throw tooLarge();
    await store.db.insert(files).values(kept).onConflictDoNothing();
    return [...new Set(kept.map(({ id }) => id))];
  };
}

async function contentOf(store: Store, scope: RunScope, { source, secret }: WantedFile): Promise<Buffer> {
  if (typeof source !== "string") return receivedEarlier(store, scope, source);
  if (!/^https?:/i.test(source)) return Buffer.from(withoutDataUrl(source), "base64");
  await requireSecretFor(store, secret, [scope.mailbox.id]);
  const url = webAddress(source);
  const response = await guardedFetch(store, url, { secret, timeout: 30 * SECOND, maxBytes: MOST_FILE_BYTES });
  if (response.ok) return Buffer.from(await response.arrayBuffer());
  await response.body?.cancel();
  throw refusedWith(url.host, response.status, response.headers);
}

/** A server could name any id, so only a file that came for this correspondent counts. */
async function receivedEarlier(store: Store, { mailbox, address }: RunScope, { storedFile: id }: StoredFile) {
  const theirs = await store.db
    .select({ ids: drafts.attachments })
    .from(drafts)
    .where(and(eq(drafts.address, address), eq(drafts.mailboxId, mailbox.id), eq(drafts.kind, "webhook")));
  const [file] = theirs.some(({ ids }) => ids.includes(id))
    ? await store.db.select().from(files).where(eq(files.id, id))
    : [];
  return Buffer.from(file?.content ?? []);
}

/** Its content decides its type, so that a page that asks to sign in is never mailed as a label. */
function fileOf(content: Buffer, wanted: string): NewFile {
  const type = previewType(content);
  if (!type) {
    throw invalid(
      "not-a-file",
      `What came for the attachment "${wanted}" is not a PDF or a picture.`,
      "Attach the file yourself. In the flow, check the field, and whether its address needs a secret.",
      { values: { name: wanted } },
    );
  }
  const stem = wanted.replace(/\.(?:pdf|png|jpe?g|gif|webp|avif)$/i, "").replace(/[\p{Cc}/\\]/gu, "_");
  const name = `${stem.slice(0, 100)}.${type.split("/")[1]?.replace("jpeg", "jpg")}`;
  return { id: newId(), name, type, size: content.length, createdAt: Date.now(), content };
}

const tooLarge = () =>
  overLimit(
    "answer-files-too-large",
    `The files from the other system come to over ${MOST_MEGABYTES} MB.`,
    "Send a link to them instead.",
    { values: { megabytes: MOST_MEGABYTES } },
  );
