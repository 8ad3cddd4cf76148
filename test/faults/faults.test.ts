import { setTimeout as sleep } from "node:timers/promises";
import { test, vi } from "vitest";
import { lacksDovecot } from "../support/dovecot.ts";
import { mailFrom } from "../support/mail.ts";
import { FAULTS } from "./faults.ts";
import { BOOKS, MAILS, setStage } from "./stage.ts";

/** The long run is `FAULT_KILLS=200`. It repeats the other faults too, and adds those that take a minute each. */
const KILLS = Number(process.env.FAULT_KILLS ?? 3);
const SEED = Number(process.env.FAULT_SEED ?? 1);
const LONG = KILLS > 10;
const DATABASES = process.env.TEST_DATABASE_URL ? ["sqlite", "postgres"] : ["sqlite"];
const REFUSED = "gone@example.org";

test.skipIf(lacksDovecot("the fault run")).concurrent.for(DATABASES)(
  "on %s, after any fault every mail is accounted for, none is answered twice, and nothing left unapproved",
  { timeout: 420_000 + KILLS * 15_000 },
  async (database, { expect, onTestFinished }) => {
    const stage = await setStage(database, onTestFinished);
    stage.smtp.refused.push(REFUSED);
    const random = seeded(SEED);
    const senders = [];
    const written = new Map();
    const approvals = new Set();

    async function traffic() {
      for (let count = 0; count < 12; count++) {
        senders.push(`customer${senders.length}@example.com`);
        const [from, mail] = [senders.at(-1), MAILS[Math.floor(random() * MAILS.length)]];
        written.set(from, mail);
        await stage.imap.deliver(mailFrom({ from, subject: from, text: mail.text }));
      }
      await approveSome(stage, approvals).catch(() => {});
    }

    const others = Object.keys(FAULTS).filter(
      (name) => name !== "kill -9" && (!FAULTS[name].when || FAULTS[name].when(stage)),
    );
    const repeats = (name) => (FAULTS[name].slow ? Number(LONG) : Math.ceil(KILLS / 40));
    const plan = [...Array(KILLS).fill("kill -9"), ...others.flatMap((name) => Array(repeats(name)).fill(name))];
    for (const { name } of plan.map((name) => ({ name, turn: random() })).sort((a, b) => a.turn - b.turn)) {
      await FAULTS[name].cause(stage, traffic, random);
      await untilRunning(stage);
    }

    const list = async (path) => (await stage.api(`/v1/${path}${path.includes("?") ? "&" : "?"}limit=10000`)).items;
    const once = async () => {
      await untilRunning(stage);
      expect((await list("messages")).map(({ from }) => from).sort()).toEqual(senders.toSorted());
      expect(await list("conversations?place=waiting")).toEqual([]);
      // How many drafts were there to approve between the faults depends on the machine's speed.
      expect(await approveSome(stage, approvals, 10_000)).toBe(0);
      const copies = (await stage.imap.read("Sent")).map(({ text }) => /^x-sortroom-id: (\S+)/im.exec(text)[1]);
      const mailed = (await list("drafts?status=sent")).filter(({ kind }) => kind !== "webhook");
      expect(copies.sort()).toEqual(mailed.map(({ id }) => id).sort());
    };
    await vi.waitFor(once, { timeout: LONG ? 700_000 : 240_000, interval: 500 });

    const { received = [], forwards = [] } = Object.groupBy(stage.smtp.received, ({ to }) =>
      to === BOOKS ? "forwards" : "received",
    );
    const answered = new Set(received.map(({ to }) => to));
    const inView = new Set(
      (await list("conversations"))
        .filter(({ place }) => ["approval", "person", "problem"].includes(place))
        .map(({ address }) => address),
    );
    const drafts = (await list("drafts")).filter(({ kind }) => kind === "reply");
    expect(received).toHaveLength(answered.size);
    expect(senders.filter((sender) => !answered.has(sender) && !inView.has(sender))).toEqual([]);
    expect(
      received.filter((mail) => !approvals.has(mail.header("x-sortroom-id")) && mail.text !== "We are open from 9."),
    ).toEqual([]);
    expect(drafts.filter(({ status, to }) => status === "sent" && !answered.has(to))).toEqual([]);
    expect(drafts.filter(({ status, to }) => answered.has(to) && status !== "sent" && status !== "unknown")).toEqual(
      [],
    );
    expect(received.filter(({ to, text }) => text.split("\n\nOn ")[0] !== written.get(to).reply)).toEqual([]);
    const forwarded = forwards.map(({ subject }) => /customer\S+/.exec(subject)[0]);
    const owed = [...answered].filter((to) => written.get(to).asks.includes("refund"));
    expect(forwarded).toEqual([...new Set(forwarded)]);
    expect(forwarded.filter((sender) => !owed.includes(sender))).toEqual([]);
    expect(owed.filter((sender) => !forwarded.includes(sender) && !inView.has(sender))).toEqual([]);
    const paid = stage.shop.requests.map(({ body }) => JSON.parse(body).to);
    expect(paid).toEqual([...new Set(paid)]);
    expect(paid.filter((sender) => !forwarded.includes(sender))).toEqual([]);
    expect(forwarded.filter((sender) => !paid.includes(sender) && !inView.has(sender))).toEqual([]);
    const joint = [...answered].filter((to) => written.get(to).asks.length > 1);
    expect(joint.length).toBeGreaterThan(0);
    expect(answered.size).toBeGreaterThan(senders.length / 3);
    expect(stage.crashes).toEqual([]);

    const tally = (items) =>
      Object.entries(Object.groupBy(items, (item) => item))
        .map(([name, all]) => `${all.length} ${name}`)
        .join(", ");
    console.log(
      `${database}, seed ${SEED}: ${tally(plan)}.\n${senders.length} mails, ${joint.length} joint replies sent, ${forwards.length} forwards, ${paid.length} webhooks; replies: ${tally(drafts.map(({ status }) => status))}.`,
    );
  },
);

/** Approves the drafts of every second customer, some with a Cc that the server refuses. Says how many. */
async function approveSome({ api }, approvals, limit = 24) {
  let count = 0;
  for (let draft of (await api(`/v1/drafts?status=pending&limit=${limit}`)).items) {
    if (draft.kind !== "reply") continue;
    const customer = Number(/\d+/.exec(draft.to));
    if (customer % 2 === 1) continue;
    if (customer % 10 === 0)
      draft = await api(`/v1/drafts/${draft.id}`, { revision: draft.revision, cc: [REFUSED] }, "PUT");
    approvals.add(draft.id);
    await api(`/v1/drafts/${draft.id}/approve`, { revision: draft.revision });
    count++;
  }
  return count;
}

async function untilRunning(stage) {
  for (stage.revive(); !stage.processes.every(({ output }) => output.stdout.includes("is running")); stage.revive())
    await sleep(50);
}

function seeded(seed) {
  let state = seed * 7919;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}
