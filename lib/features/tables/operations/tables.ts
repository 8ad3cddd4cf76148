import { eq } from "drizzle-orm";
import { z } from "zod";
import { byId, type Call, defineOperation, wholeList } from "#core/operations/operation.ts";
import { readUpload } from "#core/operations/upload.ts";
import { keyOf } from "#engine/flow/check-resources.ts";
import { chosenMailboxes, mailboxChoice, requireOwn, requireShared } from "#features/sharing/choice.ts";
import { keepingFlowsWorking } from "#features/sharing/in-use.ts";
import { isSortroomError, type Problem } from "#platform/base/errors.ts";
import { servingAny } from "#platform/db/sharing.ts";
import { webAddress } from "#platform/net/fetch.ts";
import { requireSecretFor } from "#platform/net/secrets.ts";
import { tableError } from "../problems.ts";
import { MAX_TABLE_BYTES } from "../read-table.ts";
import * as refresh from "../refresh.ts";
import * as stored from "../save-table.ts";
import { type LookupTable, lookupRows, lookupTables } from "../schema.ts";
import { readToPreview, readToStore } from "../table-thread.ts";

const origin = {
  /** The table whose rows are replaced. */
  id: z.string().optional(),
  url: z.string().trim().max(4000).optional(),
  /** Reads from the web address that the table already has. */
  sameUrl: z.boolean().optional(),
  secret: z.string().min(1).optional(),
  encoding: z.string().max(40).optional(),
  sheet: z.string().max(200).optional(),
  headerRow: z.coerce.number().int().min(1).max(1000).optional(),
};

type Origin = z.output<z.ZodObject<typeof origin>>;

export const listTables = defineOperation({
  summary: "Lists the look-up tables with their columns and who may read them. It returns no rows.",
  scope: "read",
  assistants: true,
  route: "GET /tables",
  input: z.object({}),
  async run(_input, { store, actor }) {
    const visible = servingAny(lookupTables.mailboxIds, actor.mailboxIds);
    const items = (await store.db.select().from(lookupTables).where(visible).orderBy(lookupTables.key)).map(shown);
    return wholeList(items);
  },
});

export const sampleTable = defineOperation({
  summary: "Returns a stored table's first rows.",
  scope: "publish",
  input: byId,
  async run({ id }, call) {
    const table = await stored.tableById(call.store, id);
    // Until somebody has chosen its mailboxes, it may hold any mailbox's customers.
    const { batch, columns } = await (table.mailboxIds ? requireShared : requireOwn)(call, table, "table");
    const rows = await call.store.db
      .select()
      .from(lookupRows)
      .where(eq(lookupRows.batch, batch))
      .orderBy(lookupRows.position)
      .limit(50);
    const distinct = new Map(rows.map(({ position, cells }) => [position, columns.map(({ key }) => cells[key] ?? "")]));
    return { columns, rows: [...distinct.values()] };
  },
});

export const previewTable = defineOperation({
  summary: "Reads an uploaded file, or the one at `url`, and returns its first rows. Nothing is stored.",
  scope: "publish",
  upload: true,
  input: z.object(origin),
  async run(input, call) {
    const { bytes } = await fileOf(input, call);
    try {
      return { table: await readToPreview(bytes, input), problem: null };
    } catch (error) {
      if (!isSortroomError(error)) throw error;
      return { table: null, problem: error.problem satisfies Problem };
    }
  },
});

export const saveTable = defineOperation({
  title: "Table saved",
  summary:
    "Stores an uploaded CSV or xlsx file, or the one at `url`, as a look-up table; with `id` it replaces that table's rows. Give `addressColumn`, or declare the table `public`.",
  scope: "publish",
  route: "POST /tables",
  upload: true,
  input: z
    .object({
      ...origin,
      name: z.string().trim().max(100).refine(keyOf, "A name needs a letter or a digit"),
      addressColumn: z.string().min(1).optional(),
      public: z.union([z.boolean(), z.stringbool()]).default(false),
      everyMinutes: z.coerce.number().int().min(5).max(10_080).default(60),
      mailboxIds: mailboxChoice.optional(),
    })
    .refine(
      (input) => input.public !== (input.addressColumn !== undefined),
      "Either name the addressColumn, or declare the table public",
    ),
  audit: ({ id, name, addressColumn, mailboxIds }) => ({
    id,
    name,
    addressColumn,
    mailboxIds,
    public: addressColumn === undefined,
  }),
  async run(input, call) {
    const { store } = call;
    const { name, addressColumn = null, encoding, sheet, headerRow, secret, everyMinutes } = input;
    const { bytes, url, earlier } = await fileOf(input, call);
    const mailboxIds = await chosenMailboxes(call, input.mailboxIds, earlier);
    const options = { encoding, sheet, headerRow };
    const packed = await readToStore(bytes, options, addressColumn);
    const source = url ? { url: store.vault.seal(url), host: webAddress(url).host, secret, everyMinutes } : null;
    const replacing = earlier && {
      earlier,
      guard: (change: () => Promise<void>) => keepingFlowsWorking(store, change),
    };
    return shown(
      await stored.saveTable(store, { name, addressColumn, options, source, mailboxIds }, packed, replacing),
    );
  },
});

export const shareTable = defineOperation({
  title: "A table’s mailboxes chosen",
  summary: "Sets the mailboxes whose flows and editors may use a table.",
  scope: "publish",
  route: "PUT /tables/:id/mailboxes",
  input: z.object({ id: z.string(), mailboxIds: mailboxChoice }),
  audit: (input) => input,
  run: ({ id, mailboxIds: given }, call) =>
    changeTable(call, id, async (table) => {
      const mailboxIds = await chosenMailboxes(call, given);
      await call.store.db.update(lookupTables).set({ mailboxIds }).where(eq(lookupTables.id, id));
      return shown({ ...table, mailboxIds });
    }),
});

export const refreshTable = defineOperation({
  summary: "Reads a table from its web address now. If that fails, the old rows stay and `problem` says why.",
  scope: "publish",
  route: "POST /tables/:id/refresh",
  input: byId,
  async run({ id }, call) {
    const { store } = call;
    const table = requireShared(call, await stored.tableById(store, id), "table");
    if (table.source) await refresh.refreshTable(store, table);
    return shown(await stored.tableById(store, id));
  },
});

export const deleteTable = defineOperation({
  title: "Table deleted",
  summary: "Deletes a table and its rows, unless a flow uses it.",
  scope: "publish",
  route: "DELETE /tables/:id",
  input: byId,
  audit: ({ id }) => ({ id }),
  async run({ id }, call) {
    const batch = await changeTable(call, id, async ({ batch }) => {
      await call.store.db.delete(lookupTables).where(eq(lookupTables.id, id));
      await stored.dropRowsLater(call.store, batch);
      return batch;
    });
    await stored.dropRows(call.store, batch);
    return { deleted: true };
  },
});

async function ownTable(call: Call, id: string) {
  return requireOwn(call, await stored.tableById(call.store, id), "table");
}

function changeTable<Result>(call: Call, id: string, change: (table: LookupTable) => Promise<Result>) {
  const { store } = call;
  return keepingFlowsWorking(store, () =>
    store.transaction(async () => {
      await store.publish("progress", "tables");
      return change(await ownTable(call, id));
    }, "tables"),
  );
}

async function fileOf({ id, sameUrl, secret, ...input }: Origin, call: Call) {
  const { store, actor, upload } = call;
  const earlier = id ? await ownTable(call, id) : undefined;
  const url = sameUrl && earlier ? refresh.sourceUrl(store, earlier) : input.url;
  if (!url)
    return {
      earlier,
      bytes: await readUpload(upload, MAX_TABLE_BYTES, tableError("table-too-large", { limit: "20 MB" })),
    };
  await requireSecretFor(store, secret, actor.mailboxIds);
  return { earlier, url, bytes: await refresh.download(store, url, secret) };
}

function shown({ source, batch: _batch, digest: _digest, key: _key, ...table }: LookupTable) {
  return {
    ...table,
    source: source && { host: source.host, secret: source.secret, everyMinutes: source.everyMinutes },
  };
}
