// What a mailbox costs, idle and busy: node bench/mailboxes.ts [MAILBOXES...]
import { setTimeout as sleep } from "node:timers/promises";
import { mailFrom } from "../test/support/mail.ts";
import { MAILBOX } from "../test/support/mail-account.ts";
import { holdBack, round, setStage, until } from "./stage.ts";

const MAILS_EACH = 40;
/** Two safety polls. */
const IDLE_SECONDS = 50;

const rows: Record<string, object> = {};
for (const count of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [5, 50]) {
  const { api, imap, sink, usage, stop } = await setStage();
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
  await until(async () => (await api("/mailboxes")).items.every(({ healthy }: { healthy: boolean }) => healthy));
  await sleep(5000);
  const resting = usage();
  await sleep(IDLE_SECONDS * 1000);
  const idle = usage();

  const drops = [];
  for (const to of users) {
    drops.push(
      await holdBack(
        imap,
        Array.from({ length: MAILS_EACH }, (_, number) =>
          mailFrom({ to, from: `${number}.${to.replace("@", ".")}@example.com` }),
        ),
        to,
      ),
    );
  }
  const began = performance.now();
  await Promise.all(drops.map((drop) => drop()));
  await until(() => sink.times.length === count * MAILS_EACH);
  rows[`${count} mailboxes`] = {
    "idle MB": idle.memory,
    "idle CPU %": round(((idle.cpu - resting.cpu) / IDLE_SECONDS) * 100),
    "open files": idle.files,
    [`${MAILS_EACH} mails each, s`]: round((performance.now() - began) / 1000),
    "peak MB": usage().peak,
  };
  await stop();
}
console.table(rows);
