import { and, eq, isNull } from "drizzle-orm";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { mailboxFacts } from "#core/runs/run-input.ts";
import { compiledVersion, publishedVersion } from "#core/runs/versions.ts";
import { checkFlow } from "#engine/flow/check.ts";
import { keyOf } from "#engine/flow/check-resources.ts";
import { promotions } from "#features/auto-send/schema.ts";
import { evalCases } from "#features/evals/schema.ts";
import { draftDiffersFrom } from "#features/flows/flow-drafts.ts";
import { orderTables } from "#features/shops/orders-port.ts";
import { lookupTables } from "#features/tables/schema.ts";
import { shortHash } from "#platform/base/hash.ts";
import { among } from "#platform/db/query.ts";
import type { Store } from "#platform/db/store.ts";
import { REPLAY_INPUTS, type ReplayInputs } from "./routes.ts";
import type { Replay } from "./schema.ts";

type Plan = Pick<Replay, "flowId" | "versionId" | "mailboxIds" | "definition">;

/** Names all that a replay's result depends on besides the two flows and the mail. */
export async function inputsOf(
  store: Store,
  { flowId, versionId, mailboxIds, definition }: Plan,
): Promise<ReplayInputs> {
  const published = versionId ? (await compiledVersion(store, versionId)).flow.steps.values() : [];
  const steps = [...checkFlow(definition).steps.values(), ...published];
  const used = steps.flatMap(({ kind, settings }) => kind.needs?.(settings).table?.name ?? []).map(keyOf);
  if (steps.some(({ kind, settings }) => kind.needs?.(settings).orders))
    used.push(...(await orderTables(store, mailboxIds)).map(({ key }) => key));
  const { key, digest, addressColumn } = lookupTables;
  const tables = await store.db
    .select({ key, digest, addressColumn, serves: lookupTables.mailboxIds })
    .from(lookupTables)
    .where(among(key, used));
  const boxes = await store.db.select().from(mailboxes).where(among(mailboxes.id, mailboxIds));
  const promoted = await store.db
    .select({ ways: promotions.ways })
    .from(promotions)
    .where(and(eq(promotions.flowId, flowId), isNull(promotions.demotedAt)));
  const corrected = await store.db
    .select({ id: evalCases.id, expected: evalCases.expected })
    .from(evalCases)
    .where(
      and(eq(evalCases.flowId, flowId), eq(evalCases.source, "correction"), among(evalCases.mailboxId, mailboxIds)),
    );
  return {
    tables: hashOf(tables),
    settings: hashOf(boxes.map((mailbox) => [mailboxFacts(mailbox), mailbox.settings.forms])),
    promotions: hashOf(promoted),
    corrections: hashOf(corrected.map(({ id, expected }) => [id, expected.category, ...(expected.also ?? [])])),
  };
}

function hashOf(rows: unknown[]): string {
  return shortHash(String(rows.map((row) => JSON.stringify(row)).sort()));
}

/** What has changed since a replay began. `sortroom` is for one that an earlier release made. */
export async function changedSince(store: Store, replay: Replay) {
  const { flowId, versionId, definition, tally } = replay;

  const changed: ("draft" | "published" | "sortroom" | keyof ReplayInputs)[] = [];
  if (await draftDiffersFrom(store, flowId, definition)) changed.push("draft");
  if (((await publishedVersion(store, flowId))?.id ?? null) !== versionId) changed.push("published");
  if (!tally.inputs) return [...changed, "sortroom" as const];
  const now = await inputsOf(store, replay);
  return [...changed, ...REPLAY_INPUTS.filter((name) => now[name] !== tally.inputs?.[name])];
}
