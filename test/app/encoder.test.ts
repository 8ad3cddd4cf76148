import { readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { DEFAULT_ENCODER } from "#platform/encoder/choice.ts";
import { encoderOf } from "#platform/encoder/installed.ts";
import { flowOf, startApp } from "../support/app.ts";
import { cutHalfWay, startHub, tinyModelFolder } from "../support/encoder.ts";
import { pumpsAtRest } from "../support/pumps.ts";

/** A change of the setting asks once more for what has failed, which must be over before a test relies on a failure. */
async function until(app, expected) {
  await pumpsAtRest((pump) => pump === "encoder");
  await vi.waitFor(async () => expect(await app.call("getEncoder")).toMatchObject(expected), { timeout: 30_000 });
}

async function withHub() {
  const hub = await startHub();
  const app = await startApp({ env: { HF_ENDPOINT: hub.url } });
  return { hub, app, folder: join(app.dataDir, "encoders", DEFAULT_ENCODER.name) };
}

test("the encoder is fetched when it is switched on, survives a cut and a restart, and can be switched off", async () => {
  const { hub, app } = await withHub();
  expect([await encoderOf(app.store), hub.requests]).toEqual([undefined, []]);

  hub.sendWeights = cutHalfWay;
  await app.call("setEncoder", { on: true });
  await until(app, { status: "failed", problem: { code: "encoder-download-cut" } });
  expect(await encoderOf(app.store)).toBeUndefined();

  hub.sendWeights = undefined;
  await app.call("setEncoder", { on: true });
  await until(app, { status: "ready" });
  hub.requests.length = 0;
  await app.restart();
  expect(await (await encoderOf(app.store)).encode(["refund"])).toHaveLength(1);

  await app.call("setEncoder", { on: false });
  expect([await encoderOf(app.store), hub.requests]).toEqual([undefined, []]);
});

test("switching off ends a download and leaves none of it", async () => {
  const { hub, app, folder } = await withHub();
  hub.sendWeights = (response, bytes) => response.write(bytes.subarray(0, bytes.length / 2));
  await app.call("setEncoder", { on: true });
  await until(app, { status: "downloading", downloaded: expect.toSatisfy((bytes) => bytes > 10_000) });
  await app.call("setEncoder", { on: false });
  await vi.waitFor(() => expect(readdirSync(join(folder, ".."))).toEqual([]), { timeout: 30_000 });
  await until(app, { status: "off" });
});

test("a download that was damaged on disk is reported, and trying again fetches it anew", async () => {
  const { app, folder } = await withHub();
  await app.call("setEncoder", { on: true });
  await until(app, { status: "ready" });
  truncateSync(join(folder, "model.safetensors"), 9000);
  await expect((await encoderOf(app.store)).encode(["refund"])).rejects.toThrow("is cut short");
  await until(app, { status: "failed" });

  await app.call("setEncoder", { on: true });
  await until(app, { status: "ready" });
  expect(await (await encoderOf(app.store)).encode(["refund"])).toHaveLength(1);
});

test("the environment's choice cannot be changed in Settings", async () => {
  const app = await startApp({ env: { SORTROOM_ENCODER: tinyModelFolder() } });
  await expect(app.call("setEncoder", { on: false })).rejects.toThrow("set by SORTROOM_ENCODER");
  await until(app, { status: "ready", fromEnvironment: true });
});

test("with no model and no examples, a category is suggested by its description, and the mail stays with a person", async () => {
  const categories = { returns: { description: "Wants a refund" }, carriers: { description: "About a parcel" } };
  const flow = flowOf({ sort: { kind: "classify", categories } });
  const app = await startApp({ flow, env: { SORTROOM_ENCODER: tinyModelFolder() } });
  const suggestionFor = async (text) => {
    await app.receive({ text, subject: text, from: `${text.length}@example.com` });
    await app.settle();
    const [{ run }] = await app.conversations(undefined, text);
    expect(run.category).toBeNull();
    return (await app.call("suggestCategory", { id: run.id })).category;
  };
  expect(await suggestionFor("Kde je můj balík ?")).toBe("carriers");
  expect(await suggestionFor("Zapomenuté heslo")).toBeNull();
});
