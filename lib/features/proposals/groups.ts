import type { Mail } from "#engine/mail/mail.ts";
import { mapInSlices } from "./map-in-slices.ts";
import { type Masked, oneEach } from "./masking.ts";
import { likeness } from "./sentences.ts";
import { sharedText } from "./shared-text.ts";

/** Fewer correspondents than this are not worth a branch. */
const FEWEST_CORRESPONDENTS = 8;

/** Loose first, to take in rewordings. What is left is split more finely, as when answers share long courtesies. */
const LIKENESSES = [0.55, 0.7, 0.85];
const MOST_CONSULTED = 200;

export interface Group<Reply> {
  template: string;
  leftOut: number;
  /** One reply for each correspondent. */
  members: Reply[];
  /** With those to correspondents who asked again. */
  all: Reply[];
}

/** The groups of replies that one template could have been, largest first. */
export async function groupsIn<Reply extends Masked & { mail: Mail }>(replies: Reply[]): Promise<Group<Reply>[]> {
  const groups: Group<Reply>[] = [];
  let left = replies;
  for (const least of LIKENESSES) {
    await mapInSlices(await clustersIn(left, least), (cluster) => {
      const people = oneEach(cluster);
      if (people.length < FEWEST_CORRESPONDENTS) return;
      const consulted = people.slice(0, MOST_CONSULTED);
      const shared = sharedText(consulted);
      if (!shared || shared.members.length < FEWEST_CORRESPONDENTS) return;
      const misfits = new Set(consulted).difference(new Set(shared.members));
      const all = new Set(cluster).difference(misfits);
      groups.push({ ...shared, members: people.filter((one) => all.has(one)), all: [...all] });
      left = left.filter((reply) => !all.has(reply));
    });
  }
  return groups.sort((a, b) => b.members.length - a.members.length);
}

/** Each reply joins the cluster whose first reply is most like it, or starts one. */
async function clustersIn<Reply extends Masked>(replies: Reply[], least: number): Promise<Reply[][]> {
  const clusters: { gist: Set<string>; replies: Reply[] }[] = [];
  const byPair = new Map<string, typeof clusters>();
  await mapInSlices(replies, (reply) => {
    const pairs = [...reply.gist].filter((item) => item.includes(" "));
    const shared = new Map<(typeof clusters)[number], number>();
    for (const pair of pairs)
      for (const cluster of byPair.get(pair) ?? []) shared.set(cluster, (shared.get(cluster) ?? 0) + 1);
    const [nearest] = [...shared]
      .filter(([, count]) => count >= pairs.length / 4)
      .sort((a, b) => b[1] - a[1])
      .slice(0, 10)
      .map(([cluster]) => ({ cluster, score: likeness(cluster.gist, reply.gist) }))
      .sort((a, b) => b.score - a.score);
    if (nearest && nearest.score >= least) {
      nearest.cluster.replies.push(reply);
      return;
    }
    const cluster = { gist: reply.gist, replies: [reply] };
    clusters.push(cluster);
    for (const pair of pairs) byPair.get(pair)?.push(cluster) ?? byPair.set(pair, [cluster]);
  });
  return clusters.map(({ replies }) => replies);
}
