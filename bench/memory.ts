// What is given back after a backlog: node bench/memory.ts [MAILS]
import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE } from "#platform/base/time.ts";
import { mailFrom } from "../test/support/mail.ts";
import { holdBack, setStage, until } from "./stage.ts";

const count = Number(process.argv[2] ?? 20_000);
const text = "I ordered it some weeks ago, and can send photographs if they are of use.\n".repeat(30);
const mails = Array.from({ length: count }, (_, number) => mailFrom({ from: `customer${number}@example.com`, text }));
const stage = await setStage();
const drop = await holdBack(stage.imap, mails);
const idle = stage.usage().memory;
await drop();
await until(() => stage.sink.times.length === count, 200);
await sleep(MINUTE);
const { peak, memory } = stage.usage();
console.table({ [`${count} mails`]: { "idle MB": idle, "peak MB": peak, "a minute after the last reply": memory } });
await stage.stop();
