import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { randomFrom } from "../ladder/shop-mail.ts";
import { scratchFolder } from "./scratch.ts";

const WIDTH = 64;

/** The words of a line mean the same to the tiny model. */
const MEANINGS = [
  "refund money reimbursement peníze peněz vrácení",
  "parcel package delivery balík zásilka doručení",
  "invoice bill receipt faktura fakturu účet",
  "password login heslo přihlášení",
];

/** The files of a one-layer BERT with random weights, which gives other words no meaning at all. */
export function tinyModel({ meanings = MEANINGS, seed = 1 } = {}) {
  const random = randomFrom(seed);
  const noise = (length, scale) => Array.from({ length }, () => (random() - 0.5) * scale);
  const zeros = (length) => Array(length).fill(0);
  const marks = ["<s>", "<pad>", "</s>", "<unk>", "▁"];
  const vectors = meanings.map(() => noise(WIDTH, 2));
  const words = meanings.flatMap((line, at) => line.split(" ").map((word) => [`▁${word}`, vectors[at]]));
  const pieces = [...marks.map((mark) => [mark, zeros(WIDTH)]), ...words];
  const dense = (name) => [
    [`${name}.weight`, [WIDTH, WIDTH], noise(WIDTH * WIDTH, 0.05)],
    [`${name}.bias`, [WIDTH], zeros(WIDTH)],
  ];
  const norm = (name) => [
    [`${name}.LayerNorm.weight`, [WIDTH], Array(WIDTH).fill(1)],
    [`${name}.LayerNorm.bias`, [WIDTH], zeros(WIDTH)],
  ];
  const denseParts = ["self.query", "self.key", "self.value", "output.dense"].map((part) => `attention.${part}`);
  const tensors = [
    ["embeddings.word_embeddings.weight", [pieces.length, WIDTH], pieces.flatMap(([, vector]) => vector)],
    ["embeddings.position_embeddings.weight", [64, WIDTH], zeros(64 * WIDTH)],
    ["embeddings.token_type_embeddings.weight", [2, WIDTH], zeros(2 * WIDTH)],
    ...["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"].flatMap(norm),
    ...[...denseParts, "intermediate.dense", "output.dense"].flatMap((part) => dense(`encoder.layer.0.${part}`)),
  ];
  const config = {
    model_type: "bert",
    hidden_act: "gelu",
    hidden_size: WIDTH,
    num_hidden_layers: 1,
    num_attention_heads: 2,
    max_position_embeddings: 64,
    // So large that a token with no vector of its own stays near zero.
    layer_norm_eps: 0.5,
  };
  const tokenizer = {
    model: { type: "Unigram", unk_id: 3, vocab: pieces.map(([piece]) => [piece, -5]) },
    post_processor: { special_tokens: { "<s>": { ids: [0] }, "</s>": { ids: [2] } } },
  };
  return {
    "config.json": Buffer.from(JSON.stringify(config)),
    "tokenizer.json": Buffer.from(JSON.stringify(tokenizer)),
    "model.safetensors": safetensors(tensors),
  };
}

function safetensors(tensors) {
  let end = 0;
  const entries = tensors.map(([name, shape, values]) => {
    end += 4 * values.length;
    return [name, { dtype: "F32", shape, data_offsets: [end - 4 * values.length, end] }];
  });
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const numbers = Float32Array.from(tensors.flatMap(([, , values]) => values));
  return Buffer.concat([
    Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer),
    header,
    Buffer.from(numbers.buffer),
  ]);
}

/** A value for SORTROOM_ENCODER. */
export function tinyModelFolder(files = tinyModel()) {
  const folder = join(scratchFolder(), "tiny");
  mkdirSync(folder);
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  return folder;
}

/** Serves the files under any model's name, as Hugging Face does. Set `sendWeights` to spoil or delay the large file. */
export async function startHub(files = tinyModel()) {
  const digest = (kind, ...parts) => createHash(kind).update(Buffer.concat(parts)).digest("hex");
  const listing = Object.entries(files).map(([path, bytes]) => ({
    type: "file",
    path,
    size: bytes.length,
    oid: digest("sha1", Buffer.from(`blob ${bytes.length}\0`), bytes),
    ...(path.endsWith(".safetensors") && { lfs: { oid: digest("sha256", bytes), size: bytes.length } }),
  }));
  const hub = { url: "", requests: [], sendWeights: undefined };
  const http = createServer(({ url, method }, response) => {
    hub.requests.push(`${method} ${url}`);
    const [, resolved] = url.match(/\/resolve\/main\/(.+)/) ?? [];
    const [, stored] = url.match(/^\/stored\/(.+)/) ?? [];
    if (url.includes("/nobody/")) response.writeHead(401).end();
    else if (/^\/api\/models\/[^/]+\/[^/]+\/tree\/main/.test(url)) response.end(JSON.stringify(listing));
    else if (resolved) response.writeHead(307, { location: `/stored/${resolved}` }).end();
    else if (stored === "model.safetensors" && hub.sendWeights) hub.sendWeights(response, files[stored]);
    else response.writeHead(files[stored] ? 200 : 404).end(files[stored]);
  }).listen(0, "127.0.0.1");
  await once(http, "listening");
  onTestFinished(() => {
    http.closeAllConnections();
    http.close();
  });
  hub.url = `http://127.0.0.1:${http.address().port}`;
  return hub;
}

export const cutHalfWay = (response, bytes) =>
  response
    .writeHead(200, { "content-length": bytes.length })
    .write(bytes.subarray(0, bytes.length / 2), () => response.destroy());
