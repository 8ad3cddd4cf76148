// What a mailbox costs, idle and busy: node bench/mailboxes.ts [MAILBOXES...]
// With DATABASE_URL it adds a second worker afterwards, and measures again. Give it one count and an empty database.
import { setTimeout as sleep } from "node:timers/promises";
import { mailFrom } from "../test/support/mail.ts";
import { MAILBOX } from "../test/support/mail-account.ts";
import { holdBack, round, type Stage, setStage, until } from "./stage.ts";

const MOST_MAILS = { each: 40, inAll: 2000 };
/** Two safety polls. */
const IDLE_SECONDS = 50;

const rows: Record<string, object> = {};
for (const count of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [5, 50]) {
  const stage = await setStage({}, { dovecot: { crowd: true } });
  const users = await connectMailboxes(stage, count);
  rows[`${count} mailboxes`] = await measure(stage, users, [stage.usage]);
  if (process.env.DATABASE_URL) {
    const second = await stage.addWorker();
    // Each mailbox that it takes over opens two connections.
    await until(() => second().files > 2 * Math.floor(count / 2), 500);
    rows[`${count} mailboxes, two workers`] = await measure(stage, users, [stage.usage, second]);
  }
  await stage.stop();
}
console.table(rows);

async function connectMailboxes({ api, imap, sink }: Stage, count: number): Promise<string[]> {
  const [{ flowId }] = (await api("/mailboxes")).items;
  const users = [MAILBOX.address, ...Array.from({ length: count - 1 }, (_, number) => `shop${number}@shop.example`)];
  for (const user of users.slice(1)) {
    const at = (port: number) => ({ host: "127.0.0.1", port, tls: false, user });
    const { id } = await api("/mailboxes", {
      address: user,
      password: MAILBOX.password,
      imap: at(imap.serverPort),
      smtp: at(sink.port),
    });
    await api("/api/call/setMailboxFlow", { id, flow: { id: flowId } });
  }
  return users;
}

/** The figures are sums over the processes. */
async function measure({ api, imap, sink }: Stage, users: string[], processes: Stage["usage"][]) {
  const total = (name: keyof ReturnType<Stage["usage"]>) => processes.reduce((sum, usage) => sum + usage()[name], 0);
  await until(async () => (await api("/mailboxes")).items.every(({ healthy }: { healthy: boolean }) => healthy), 500);
  await sleep(5000);
  const resting = total("cpu");
  await sleep(IDLE_SECONDS * 1000);
  const idle = {
    "idle MB": total("memory"),
    "idle CPU %": round(((total("cpu") - resting) / IDLE_SECONDS) * 100),
    "open files": total("files"),
  };

  const each = Math.min(MOST_MAILS.each, Math.ceil(MOST_MAILS.inAll / users.length));
  const sent = sink.times.length;
  const drops = [];
  for (const to of users) {
    const from = (number: number) => `${sent + number}.${to.replace("@", ".")}@example.com`;
    const mails = Array.from({ length: each }, (_, number) => mailFrom({ to, from: from(number) }));
    drops.push(await holdBack(imap, mails, to));
  }
  const [began, cpu] = [performance.now(), total("cpu")];
  await Promise.all(drops.map((drop) => drop()));
  await until(() => sink.times.length >= sent + users.length * each);
  const busy = { "answered in, s": round((performance.now() - began) / 1000), "CPU s": round(total("cpu") - cpu) };
  // Their Sent copies, and the connections that file them, would count as idle work next time.
  if (process.env.DATABASE_URL) await sleep(45_000);
  if (sink.times.length !== sent + users.length * each) throw new Error("Some mail was answered twice.");
  return { ...idle, "mails each": each, ...busy, "peak MB": total("peak") };
}
