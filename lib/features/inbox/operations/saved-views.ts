import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { byId, defineOperation, wholeList } from "#core/operations/operation.ts";
import { forbidden, notFound, overLimit } from "#platform/base/errors.ts";
import { newId } from "#platform/base/id.ts";
import { columns } from "#platform/db/query.ts";
import { savedViews } from "../schema.ts";
import { filters, sort } from "./filters.ts";

const MOST_VIEWS = 50;

export const listSavedViews = defineOperation({
  summary: "Your saved views. Each `query` is one for `GET /conversations`.",
  scope: "read",
  route: "GET /views",
  input: z.object({}),
  run: async (_input, { store, actor }) =>
    wholeList(
      await store.db
        .select(columns(savedViews, "id", "name", "query"))
        .from(savedViews)
        .where(eq(savedViews.userId, actor.userId ?? ""))
        .orderBy(savedViews.id),
    ),
});

export const saveView = defineOperation({
  summary: "Keeps filters and an order under a name, for you alone. It replaces your view of the same name.",
  scope: "draft",
  route: "POST /views",
  input: z.object({
    name: z.string().trim().min(1).max(60),
    query: z.strictObject({ ...filters.shape, sort: sort.unwrap().optional() }),
  }),
  async run({ name, query: given }, { store, actor: { userId } }) {
    if (!userId)
      throw forbidden(
        "view-needs-person",
        "A saved view belongs to a person, and this token is nobody's.",
        "Use a token made under Your account.",
      );
    const query = Object.fromEntries(
      Object.entries(given).flatMap(([key, value]) => (value ? [[key, String(value)]] : [])),
    );
    return store.transaction(async () => {
      const own = await store.db.select().from(savedViews).where(eq(savedViews.userId, userId));
      const same = own.find((view) => view.name === name);
      if (!same && own.length >= MOST_VIEWS)
        throw overLimit("too-many-views", `You have ${MOST_VIEWS} saved views already.`, "Delete one first.", {
          values: { most: MOST_VIEWS },
        });
      const view = { id: same?.id ?? newId(), name, query };
      await store.db
        .insert(savedViews)
        .values({ ...view, userId })
        .onConflictDoUpdate({ target: savedViews.id, set: { query } });
      return view;
    }, "saved-views");
  },
});

export const deleteView = defineOperation({
  summary: "Deletes one of your saved views.",
  scope: "draft",
  route: "DELETE /views/:id",
  input: byId,
  async run({ id }, { store, actor }) {
    const [view] = await store.db
      .delete(savedViews)
      .where(and(eq(savedViews.id, id), eq(savedViews.userId, actor.userId ?? "")))
      .returning(columns(savedViews, "id", "name", "query"));
    if (!view) throw notFound("view");
    return view;
  },
});
