import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** Each fault lasts while `traffic` runs. `when` says where it can be staged; `slow` ones must outlast a time-out. */
export const FAULTS = {
  "kill -9": {
    async cause({ processes, smtp }, traffic, random) {
      // Half of the kills aim at the moment when mail is leaving; the others at any moment of its arrival.
      const whileSending = random() < 0.5;
      const delay = random();
      const before = smtp.received.length;
      await traffic();
      for (let waited = 0; whileSending && smtp.received.length === before && waited < 4000; waited += 2)
        await sleep(2);
      await sleep(delay * (whileSending ? 20 : 1200));
      const victims = random() < 0.5 ? processes : [processes[Math.floor(random() * processes.length)]];
      for (const { child } of victims) child.kill("SIGKILL");
      await Promise.all(victims.map(({ ended }) => ended));
    },
  },
  "IMAP dropped": {
    async cause({ imap }, traffic, random) {
      await traffic();
      await sleep(400 + random() * 300);
      imap.goOffline();
      await sleep(300);
      imap.goOnline();
    },
  },
  "IMAP stalled": {
    slow: true,
    async cause({ imap }, traffic) {
      imap.stall();
      await traffic();
      await sleep(65_000);
    },
  },
  "IMAP renumbered": {
    async cause({ imap }, traffic, random) {
      await traffic();
      imap.renumber(random() < 0.7 ? "INBOX" : "Sent");
    },
  },
  "SMTP cut and refusing": {
    async cause({ smtp }, traffic) {
      smtp.faults.push("drop-before-data", "drop-after-dot", 451, 554);
      await traffic();
      await sleep(1000);
    },
  },
  "model slow": { cause: (stage, traffic) => withModel(stage, { fault: "hang" }, traffic) },
  "model down": { cause: (stage, traffic) => withModel(stage, { status: 503, body: {} }, traffic) },
  "PostgreSQL restarted": {
    when: ({ postgres }) => postgres,
    async cause({ postgres }, traffic, random) {
      await traffic();
      await sleep(450 + random() * 300);
      postgres("crash");
      await sleep(300);
      postgres("start");
    },
  },
  "worker frozen past its lease": {
    slow: true,
    when: ({ postgres }) => postgres,
    async cause({ processes, smtp }, traffic) {
      // Either may hold the mailbox, so each is frozen in turn, in the middle of sending.
      for (const { child } of processes) {
        const before = smtp.received.length;
        await traffic();
        for (let waited = 0; smtp.received.length === before && waited < 10_000; waited += 2) await sleep(2);
        child.kill("SIGSTOP");
        await traffic();
        await sleep(32_000);
        child.kill("SIGCONT");
        await sleep(2000);
      }
    },
  },
  "disk full": {
    when: ({ ballast }) => ballast,
    async cause({ ballast, postgres }, traffic) {
      spawnSync("dd", ["if=/dev/zero", `of=${ballast}`, "bs=64k", "count=4200"]);
      await traffic();
      await traffic();
      await sleep(2000);
      rmSync(ballast);
      if (!postgres) return;
      // PostgreSQL stops itself when it cannot write its log.
      await Promise.resolve("crash")
        .then(postgres)
        .catch(() => {});
      postgres("start");
    },
  },
};

async function withModel(stage, fault, traffic) {
  stage.modelFault = fault;
  await traffic();
  await sleep(1200);
  stage.modelFault = undefined;
}
