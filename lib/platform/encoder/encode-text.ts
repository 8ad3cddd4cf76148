import { existsSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { bertModel } from "./bert.ts";
import { configIn, jsonIn, WEIGHTS_FILE } from "./model-folder.ts";
import { tokenizerFrom } from "./tokenizer.ts";
import { weightsIn } from "./weights.ts";

const RUNTIME = "ort-wasm-simd-threaded.wasm";
const USUAL_TOKENS = 128;

let loaded: ReturnType<typeof load> | undefined;

/** The task of the encoder's thread, which serves one folder for as long as it lives. */
export default async function encodeText({ folder, text }: { folder: string; text: string }): Promise<Float32Array> {
  loaded ??= load(folder);
  return (await loaded)(text);
}

async function load(folder: string) {
  const config = configIn(folder);
  const width = config.hidden_size;
  const trainedOn: number = jsonIn(folder, "sentence_bert_config.json")?.max_seq_length ?? USUAL_TOKENS;
  const mostTokens = Math.min(trainedOn, config.max_position_embeddings);
  const firstTokenOnly = jsonIn(folder, "1_Pooling/config.json")?.pooling_mode_cls_token === true;
  const tokenize = tokenizerFrom(jsonIn(folder, "tokenizer.json"));
  // The file is closed with the thread.
  const weights = weightsIn(openSync(join(folder, WEIGHTS_FILE), "r"));
  const positions = weights.read("embeddings.position_embeddings.weight");
  const firstSegment = weights.read("embeddings.token_type_embeddings.weight", 0);
  env.wasm.numThreads = 1;
  env.wasm.wasmBinary = runtime();
  const session = await InferenceSession.create(bertModel(config, weights), { logSeverityLevel: 4 });

  return async (text: string) => {
    const ids = tokenize(text);
    // The mark of the end stays.
    ids.splice(mostTokens - 1, Math.max(0, ids.length - mostTokens));
    const embedded = positions.slice(0, ids.length * width);
    for (const [at, id] of ids.entries()) {
      const token = embedded.subarray(at * width, (at + 1) * width);
      add(token, weights.read("embeddings.word_embeddings.weight", id));
      add(token, firstSegment);
    }
    const [output] = Object.values(await session.run({ embedded: new Tensor(embedded, [1, ids.length, width]) }));
    const tokens = output?.data as Float32Array;
    const sum = new Float32Array(width);
    for (let at = 0; at < (firstTokenOnly ? 1 : ids.length); at++) add(sum, tokens.subarray(at * width));
    const length = Math.hypot(...sum) || 1;
    return sum.map((value) => value / length);
  };
}

function add(sum: Float32Array, values: Float32Array): void {
  for (let at = 0; at < sum.length; at++) sum[at] = (sum[at] ?? 0) + (values[at] ?? 0);
}

/** The build puts this one file beside the bundle, which spares users the 145 MB of its package. */
function runtime(): Uint8Array {
  const bundled = join(import.meta.dirname, RUNTIME);
  return readFileSync(existsSync(bundled) ? bundled : new URL(import.meta.resolve(`onnxruntime-web/${RUNTIME}`)));
}
