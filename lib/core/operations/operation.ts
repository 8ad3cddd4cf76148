import type { Column, SQL } from "drizzle-orm";
import { z } from "zod";
import { mailboxById } from "#core/conversations/rows.ts";
import { isReal } from "#core/mailboxes/real-mailboxes.ts";
import type { Mailbox } from "#core/mailboxes/schema.ts";
import { mailboxes } from "#core/mailboxes/schema.ts";
import type { PortsFor } from "#core/runs/scope.ts";
import { notFound } from "#platform/base/errors.ts";
import { among } from "#platform/db/query.ts";
import type { Author } from "#platform/db/schema.ts";
import type { Store } from "#platform/db/store.ts";
import { type Actor, type Scope, sees } from "./actor.ts";
import type { Arguments, Tool } from "./tool.ts";

export interface Call {
  store: Store;
  actor: Actor;
  /** The actor as rows name it, without its rights. */
  author: Author;
  /** For operations that run a flow. */
  portsFor: PortsFor;
  /** All operations, by name. */
  operations: ReadonlyMap<string, Operation>;
  /** The request's body, for operations that take an `upload`. */
  upload?: AsyncIterable<Uint8Array>;
}

type Route = `${"GET" | "POST" | "PUT" | "DELETE"} /${string}` | undefined;

/** A user's verb, written once for the pages, the HTTP API, OpenAPI, MCP and WebMCP. Its name is its export's. */
export interface Operation<Schema extends z.ZodType = z.ZodType, Output = unknown, Args = Arguments, At = Route> {
  /** Names it in the audit log, as a thing that was done. */
  title?: string;
  /** What it does and what its answer confirms. */
  summary: string;
  /** `read` operations change nothing. */
  scope: Scope;
  /** Its place under /api/v1, such as `POST /drafts/:id/approve`. OpenAPI then describes the type that `run` returns. */
  route?: At;
  /** Assistants may call it. Without this they are refused, whatever their scopes. */
  assistants?: true;
  /** It only reads, but needs what the worker's thread holds: a flow's ports, the model, the encoder or a learner. */
  inWorker?: true;
  /** Whether this reading would hold up the pages' thread. The worker's then does it. */
  isHeavy?(input: z.output<Schema>, store: Store): Promise<boolean>;
  /** The body is a stream of bytes, and the input comes in the query. */
  upload?: true;
  /** The input can hold a whole flow, mail or document. */
  largeBody?: true;
  input: Schema;
  /** Puts the call in the audit log, with these details: ids and names, never a secret or mail text. */
  audit?(input: z.output<Schema>, output: NoInfer<Output>): Record<string, unknown>;
  run(input: z.output<Schema>, call: Call): Promise<Output>;
  /** Write it after `run`, whose answer gives it its types. */
  tool?: Tool<z.output<Schema>, NoInfer<Output>, Args>;
}

export function defineOperation<
  Schema extends z.ZodType,
  Output,
  const Args extends Arguments<keyof z.output<Schema>>,
  At extends Route = undefined,
>(operation: Operation<Schema, Output, Args, At>): Operation<Schema, Output, Args, NoInfer<At>> {
  return operation;
}

export function onlyReads({ scope, route }: Operation): boolean {
  return scope === "read" || (route?.startsWith("GET ") ?? false);
}

/** An answer that is a file, and is always served as a download. */
export interface Download<MediaType extends string = string> {
  download: { name: string; type: MediaType; content: Uint8Array | string };
}

export const byId = z.object({ id: z.string() });

export const paging = {
  limit: z.coerce.number().int().min(1).max(10_000).default(50),
  cursor: z.string().max(200).optional(),
};

export interface Page<Item> {
  items: Item[];
  total: number;
  /** Pass it back as `cursor`; null on the last page. */
  next: string | null;
}

export function wholeList<Item>(items: Item[]): Page<Item> {
  return { items, total: items.length, next: null };
}

/** For a list that runs by id. `rows` holds one more than `limit` if there is a next page. */
export function pageById<Row extends { id: string }>(rows: Row[], limit: number, total: number): Page<Row> {
  return { items: rows.slice(0, limit), total, next: rows.length > limit ? (rows[limit - 1]?.id ?? null) : null };
}

/** For a list whose cursor is a place in it. */
export function pageAt<Item>(items: Item[], from: number, limit: number, total: number): Page<Item> {
  return { items, total, next: from + limit < total ? String(from + limit) : null };
}

/** A condition that keeps a query to the mailboxes that the actor may see. */
export function visibleTo(actor: Actor, mailboxId: Column): SQL | undefined {
  return actor.mailboxIds ? among(mailboxId, actor.mailboxIds) : undefined;
}

/** Returns the row, unless it is missing or belongs to a mailbox that the actor may not see. */
export function requireVisible<Row extends { mailboxId: string }>(
  actor: Actor,
  row: Row | undefined,
  thing: string,
): Row {
  if (!row || !sees(actor, row.mailboxId)) throw notFound(thing);
  return row;
}

export function visibleMailbox({ store, actor }: Call, id: string): Promise<Mailbox> {
  requireVisible(actor, { mailboxId: id }, "mailbox");
  return mailboxById(store, id);
}

export async function visibleMailboxes({ store, actor }: Call): Promise<Mailbox[]> {
  return store.db.select().from(mailboxes).where(visibleTo(actor, mailboxes.id)).orderBy(mailboxes.id);
}

/** The one mailbox that is named, or else every real one that the caller sees. Sample mail counts only when asked for. */
export async function mailboxesInView(call: Call, mailboxId?: string): Promise<Mailbox[]> {
  const visible = await visibleMailboxes(call);
  const chosen = visible.filter((mailbox) => (mailboxId ? mailbox.id === mailboxId : isReal(mailbox)));
  if (mailboxId && chosen.length === 0) throw notFound("mailbox");
  return chosen;
}
