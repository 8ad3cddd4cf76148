import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { expect, onTestFinished, test } from "vitest";
import { inThreadsTurn, linkThreads } from "#platform/db/thread-link.ts";
import { startServer } from "../support/server.ts";

const TOKEN = "a-token-that-only-these-tests-use";
const headers = { authorization: `Bearer ${TOKEN}` };

test("uploads and their refusals pass to the worker's thread and back, and a broken one harms nothing", async () => {
  const server = await startServer({ env: { SORTROOM_API_TOKEN: TOKEN } });
  onTestFinished(server.stop);
  const address = (name) => `${server.url}/api/v1/attachments?name=${name}&type=application/pdf`;
  async function upload(name, bytes) {
    const response = await fetch(address(name), { method: "POST", headers, body: randomBytes(bytes) });
    const { size, error } = await response.json();
    return [response.status, size ?? error.code];
  }

  const broken = request(address("half.pdf"), { method: "POST", headers: { ...headers, "content-length": 9e6 } });
  await new Promise((written) => broken.on("error", () => {}).write(randomBytes(1e6), written));
  broken.destroy();
  expect(await upload("", 1e6)).toEqual([400, "bad-input"]);
  expect(await upload("large.pdf", 19 * 2 ** 20)).toEqual([413, expect.stringContaining("too-large")]);
  const long = await fetch(`${server.url}/api/v1/views`, { method: "POST", headers, body: "x".repeat(1e6) });
  expect([long.status, (await long.json()).error.code]).toEqual([413, "request-too-large"]);
  expect(await upload("scan.pdf", 3e6)).toEqual([200, 3e6]);
  expect((await server.stop()).code).toBe(0);
});

test("the process ends when the worker's thread does, so that it is started again", async () => {
  // The worker's is the first thread, and this ends it once a file appears in the data folder.
  const preload = `import { existsSync } from "node:fs"; import { threadId, getEnvironmentData, setEnvironmentData } from "node:worker_threads";
    if (threadId === 0) setEnvironmentData("sign", process.argv.at(-1) + "/die");
    if (threadId === 1) setInterval(() => existsSync(getEnvironmentData("sign")) && process.exit(), 20);`;
  const env = { NODE_OPTIONS: `--import data:text/javascript,${encodeURIComponent(preload)}` };
  const server = await startServer({ env });
  onTestFinished(server.stop);
  writeFileSync(join(server.dataDir, "die"), "");
  expect(await server.ended).toMatchObject({ code: 1, stderr: expect.stringContaining("the worker's thread died") });
});

test("two threads write in turns, also when a turn fails", async () => {
  const [here, { tickets }] = linkThreads();
  const counter = new Int32Array(new SharedArrayBuffer(4));
  async function countInTurns(inTurn, link, counter) {
    for (let time = 0; time < 300; time++)
      await inTurn(link, async () => {
        const [before] = counter;
        await new Promise(setImmediate);
        counter[0] = before + 1;
        if (time % 7 === 0) throw new Error("rolled back");
      }).catch(() => {});
  }
  const module = new URL("../../lib/platform/db/thread-link.ts", import.meta.url);
  const there = new Worker(
    `const { parentPort, workerData: { tickets, counter } } = require("node:worker_threads");
    parentPort.once("message", () => {});
    import("${module}").then(async ({ inThreadsTurn }) => {
      parentPort.postMessage("ready");
      await (${countInTurns})(inThreadsTurn, { tickets }, counter);
      process.exit();
    });`,
    { eval: true, workerData: { tickets, counter } },
  );
  const ended = once(there, "exit");
  await once(there, "message");
  await Promise.all([countInTurns(inThreadsTurn, here, counter), ended]);
  expect(counter[0]).toBe(600);
});
