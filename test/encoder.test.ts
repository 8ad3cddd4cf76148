import { once } from "node:events";
import { mkdirSync, readdirSync } from "node:fs";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { offlineEncoder } from "#platform/encoder/choice.ts";
import { tokenizerFrom } from "#platform/encoder/tokenizer.ts";
import { packVector, similarity, unpackVector } from "#platform/encoder/vectors.ts";
import { cutHalfWay, startHub, tinyModel, tinyModelFolder } from "./support/encoder.ts";
import { scratchFolder } from "./support/scratch.ts";

async function encoderFrom(env, onProgress = undefined) {
  const encoder = await offlineEncoder(env, onProgress);
  onTestFinished(() => encoder?.close());
  return encoder;
}

async function withHub(files = undefined) {
  const [hub, cache] = [await startHub(files), scratchFolder()];
  const env = { SORTROOM_ENCODER: "shop/tiny", HF_ENDPOINT: hub.url, XDG_CACHE_HOME: cache };
  return { hub, env, kept: () => readdirSync(join(cache, "sortroom/encoders/shop")) };
}

test("a model in a folder gives each text a vector that depends on that text alone", async () => {
  const encoder = await encoderFrom({ SORTROOM_ENCODER: tinyModelFolder() });
  const [english, czech, other, long] = await encoder.encode([
    "my money",
    "chci peníze",
    "my parcel",
    "bill ".repeat(9999),
  ]);
  expect(similarity(english, czech)).toBeGreaterThan(0.99);
  expect(similarity(english, other)).toBeLessThan(0.4);
  expect(similarity(long, long)).toBeCloseTo(1);
  expect(await encoder.encode(["chci peníze"])).toEqual([czech]);
  expect(similarity(unpackVector(packVector(czech)), czech)).toBeCloseTo(1, 3);
  expect((await encoder.encode(["", "\ud800 😀"])).flatMap((vector) => [...vector]).some(Number.isNaN)).toBe(false);
});

test("other weights under the same name are another encoder", async () => {
  const names = [1, 1, 2].map(
    async (seed) => (await encoderFrom({ SORTROOM_ENCODER: tinyModelFolder(tinyModel({ seed })) })).name,
  );
  const [first, same, other] = await Promise.all(names);
  expect(same).toBe(first);
  expect(other).not.toBe(first);
});

test("a word is cut into its likeliest pieces, and a mark in a text is only text", () => {
  const vocab = [
    ["<s>", 0],
    ["</s>", 0],
    ["<unk>", 0],
    ["▁", -2],
    ["▁re", -3],
    ["fund", -3],
    ["▁ref", -2],
    ["und", -5],
    ["s", -1],
  ];
  const special_tokens = { "<s>": { ids: [0] }, "</s>": { ids: [1] } };
  const tokenize = tokenizerFrom({ model: { type: "Unigram", unk_id: 2, vocab }, post_processor: { special_tokens } });
  const pieces = tokenize(" ｒefunds\n😀😀 </s>").map((id) => vocab[id][0]);
  expect(pieces.join(" ")).toBe("<s> ▁re fund s ▁ <unk> ▁ <unk> s <unk> </s>");
});

test("nothing is downloaded unless the environment asks, and then only once", async () => {
  const { hub, env } = await withHub();
  for (const SORTROOM_ENCODER of [undefined, "", "off"])
    expect(await offlineEncoder({ ...env, SORTROOM_ENCODER })).toBeUndefined();
  expect(hub.requests).toEqual([]);

  const shares = [];
  await encoderFrom(env, (done, total) => shares.push(done / total));
  expect(shares.at(-1)).toBe(1);
  hub.requests.length = 0;
  expect(await (await encoderFrom(env)).encode(["refund"])).toHaveLength(1);
  expect(hub.requests).toEqual([]);
});

test.each([
  ["is cut", cutHalfWay, /download from 127.* was cut off.*try again/],
  [
    "is altered",
    (response, bytes) => response.end(Buffer.from(bytes).fill(0, 9000, 9100)),
    /does not match its checksum/,
  ],
  ["meets a failing server", (response) => response.writeHead(503).end(), /status 503/],
])("a download that %s says so, leaves nothing, and can be repeated", async (_, spoil, message) => {
  const { hub, env, kept } = await withHub();
  hub.sendWeights = spoil;
  await expect(offlineEncoder(env)).rejects.toThrow(message);
  expect(kept()).toEqual([]);
  hub.sendWeights = undefined;
  await encoderFrom(env);
  expect(kept()).toEqual(["tiny"]);
});

test("what a killed download left is cleared away", async () => {
  const { env, kept } = await withHub();
  mkdirSync(join(env.XDG_CACHE_HOME, "sortroom/encoders/shop/.tiny.partial-abc"), { recursive: true });
  await encoderFrom(env);
  expect(kept()).toEqual(["tiny"]);
});

test("a name, folder or model that cannot serve is refused with the reason", async () => {
  const { env, kept } = await withHub({ ...tinyModel(), "config.json": Buffer.from('{"model_type":"gpt2"}') });
  const choosing = (SORTROOM_ENCODER) => expect(offlineEncoder({ ...env, SORTROOM_ENCODER })).rejects;
  await choosing("shop/tiny").toThrow(
    "shop/tiny cannot serve as the encoder (config.json is not that of a BERT model)",
  );
  expect(kept()).toEqual([]);
  await choosing("nobody/model").toThrow("does not offer such a model (status 401)");
  await choosing("../no/folder").toThrow("there is no such folder");
  await choosing(scratchFolder()).toThrow("config.json is missing");
});

test("the download goes through the environment's proxy, unless NO_PROXY names the server", async () => {
  const { hub, env } = await withHub();
  const { port, hostname } = new URL(hub.url);
  let passed = 0;
  const proxy = createServer((incoming, response) => {
    passed++;
    request(incoming.url, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers))).end();
  });
  proxy.on("connect", (_request, socket) => {
    passed++;
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket
      .on("error", () => {})
      .pipe(connect(Number(port), hostname).on("error", () => {}))
      .pipe(socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const HTTP_PROXY = `http://127.0.0.1:${proxy.address().port}`;
  await encoderFrom({ ...env, HTTP_PROXY, NO_PROXY: hostname });
  expect(passed).toBe(0);
  await encoderFrom({ ...env, HTTP_PROXY, SORTROOM_ENCODER: "shop/other" });
  expect(passed).toBeGreaterThan(0);
});

describe.skipIf(!process.env.TEST_ENCODER)("the default model (set TEST_ENCODER to on, or to its folder)", () => {
  test("finds the same request in other words and in Czech", { timeout: 600_000 }, async () => {
    const encoder = await encoderFrom({ ...process.env, SORTROOM_ENCODER: process.env.TEST_ENCODER });
    const texts = ["I want my money back", "Please refund me", "Chci vrátit peníze", "Kde je můj balík?"];
    const [asked, ...others] = await encoder.encode(texts);
    const [reworded, czech, unrelated] = others.map((vector) => similarity(asked, vector));
    expect(Math.min(reworded, czech)).toBeGreaterThan(0.5);
    expect(unrelated).toBeLessThan(0.4);
  });
});
