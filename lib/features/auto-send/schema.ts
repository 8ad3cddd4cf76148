import { flows } from "#core/runs/schema.ts";
import type { Rung } from "#engine/steps/step.ts";
import { belongsTo, integer, json, primaryKey, table, text } from "#platform/db/columns.ts";
import type { Author } from "#platform/db/schema.ts";

export type DemotionReason = "rejected" | "corrected" | "edited" | "rate" | "person";

/** A way through a flow, with no names of steps or categories in it. lib/features/auto-send/legs.ts makes the facts. */
export interface Way {
  /** The replies and waits that come first. */
  after: string[];
  /** From each list, one fact must hold for the mail. */
  needs: string[][];
  /** Other categories' keywords, which kept mail off it. */
  without: string[];
}

export type PromotedWay = Way & { promotedAt: number };

/** A template's leave to send itself when reached on one rung, by certain ways. The row stays after a demotion, to say why. */
export const promotions = table(
  "promotions",
  {
    flowId: belongsTo(() => flows).notNull(),
    /** Its name when the row was written. */
    step: text().notNull(),
    rung: text().$type<Rung>().notNull(),
    templateKey: text().notNull(),
    /** The number of the version that was published at the time. */
    version: integer().notNull(),
    promotedBy: json<Author>().notNull(),
    promotedAt: integer().notNull(),
    demotedAt: integer(),
    reason: text().$type<DemotionReason>(),
    /** Only drafts made from this time on are evidence: a template that failed must earn its place again. */
    countsFrom: integer().notNull(),
    /** Null in format 1, until they are read from the drafts that earned the promotion. */
    ways: json<PromotedWay[]>(),
  },
  (promotion) => [primaryKey({ columns: [promotion.flowId, promotion.step, promotion.rung] })],
);

export type Promotion = typeof promotions.$inferSelect & { ways: PromotedWay[] };
