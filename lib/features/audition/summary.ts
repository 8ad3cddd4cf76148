import { addCalls } from "#features/replay/routes.ts";
import type { Group, Result } from "./schema.ts";

/** In minutes. */
export interface Assumption {
  writing: number;
  checking: number;
}

type Tried = Result & { groupId: string };

const ROUTES = ["workflow", "agent", "person", "unknown"] as const;
const isDrafted = ({ verdict }: Result) => verdict !== "no-draft" && verdict !== "unknown";
const isSame = ({ verdict }: Result) => verdict === "same";
const isUnknown = ({ verdict }: Result) => verdict === "unknown";

/** Counts of the mails that were tried, and from them an estimate for all the answered mail. */
export function summaryOf(groups: Group[], tried: Tried[], { writing, checking }: Assumption) {
  const byGroup = Map.groupBy(tried, ({ groupId }) => groupId);
  // Groups are not sampled alike, so each mail stands for its share of its own. One with no sample adds nothing.
  const weights = new Map(groups.map(({ id, mails }) => [id, mails / (byGroup.get(id)?.length ?? 1)]));
  const scaled = (some: Tried[], amount: (one: Tried) => number | boolean) =>
    some.reduce((sum, one) => sum + Number(amount(one)) * (weights.get(one.groupId) ?? 0), 0);

  function figuresOf(some: Tried[]) {
    const usage: Pick<Result, "calls" | "cost"> = { calls: 0, cost: 0 };
    for (const one of some) addCalls(usage, one);
    return {
      tried: some.length,
      drafted: some.filter(isDrafted).length,
      matching: some.filter(isSame).length,
      unknown: some.filter(isUnknown).length,
      ...usage,
      /** Estimated, for all the mail that these stand for. Every draft is read, and only a match spares the writing. */
      hoursSaved: (scaled(some, isSame) * writing - scaled(some, isDrafted) * checking) / 60,
    };
  }

  const total = figuresOf(tried);
  const mails = groups.reduce((sum, group) => sum + group.mails, 0);
  const paid = tried.filter((one) => one.calls > 0 && !isUnknown(one));
  const usualCost = paid.reduce((sum, { cost }) => sum + (cost ?? 0), 0) / paid.length;
  const isPriced = total.cost !== null && (total.unknown === 0 || paid.length > 0);
  return {
    total,
    topics: groups.map((group) => ({ ...group, ...figuresOf(byGroup.get(group.id) ?? []) })),
    routes: ROUTES.map((route) => ({ route, ...figuresOf(tried.filter((one) => one.route === route)) })).filter(
      (figures) => figures.tried > 0,
    ),
    estimate: {
      mails,
      draftedShare: scaled(tried, isDrafted) / (mails || 1),
      matchingShare: scaled(tried, isSame) / (mails || 1),
      /** A mail that wanted a call is taken to cost what the others that had one did. Null with nothing to go by. */
      cost: isPriced ? scaled(tried, (one) => (isUnknown(one) ? usualCost : (one.cost ?? 0))) : null,
      hoursSaved: total.hoursSaved,
      assumption: { writing, checking },
    },
  };
}
