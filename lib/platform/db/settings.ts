import { eq, sql } from "drizzle-orm";
import type { z } from "zod";
import { prepared } from "./query.ts";
import { settings } from "./schema.ts";
import type { Store } from "./store.ts";

const readSetting = prepared((db) =>
  db
    .select()
    .from(settings)
    .where(eq(settings.key, sql.placeholder("key"))),
);

/** A stored value for the whole installation. Its schema gives the default. Changes are published as `settings`. */
export function defineSetting<Schema extends z.ZodType>(key: string, schema: Schema) {
  return {
    async get(store: Store): Promise<z.output<Schema>> {
      const [row] = await readSetting(store, { key });
      return schema.parse(row?.value ?? undefined);
    },
    async set(store: Store, value: z.input<Schema>): Promise<void> {
      await store.db
        .insert(settings)
        .values({ key, value })
        .onConflictDoUpdate({ target: settings.key, set: { value } });
      await store.publish("settings", key);
    },
  };
}
