import { createHash } from "node:crypto";
import { closeSync, existsSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";

export const WEIGHTS_FILE = "model.safetensors";
export const NEEDED_FILES = ["config.json", "tokenizer.json", WEIGHTS_FILE];
export const OPTIONAL_FILES = ["sentence_bert_config.json", "1_Pooling/config.json"];

const bertConfig = z.object({
  model_type: z.literal("bert"),
  hidden_act: z.literal("gelu"),
  hidden_size: z.int(),
  num_hidden_layers: z.int(),
  num_attention_heads: z.int(),
  max_position_embeddings: z.int(),
  layer_norm_eps: z.number(),
});

export type BertConfig = z.infer<typeof bertConfig>;

export function jsonIn(folder: string, file: string) {
  const path = join(folder, file);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
}

export function configIn(folder: string): BertConfig {
  const { data } = bertConfig.safeParse(jsonIn(folder, "config.json"));
  if (!data) throw new Error("config.json is not that of a BERT model");
  return data;
}

/** Tells one model's weights from another's by the last layer, which any further training changes. */
export function fingerprintOf(folder: string): string {
  const file = openSync(join(folder, WEIGHTS_FILE), "r");
  try {
    const { size } = fstatSync(file);
    const tail = Buffer.alloc(Math.min(size, 2 ** 20));
    readSync(file, tail, 0, tail.length, size - tail.length);
    return createHash("sha256").update(tail).digest("hex").slice(0, 8);
  } finally {
    closeSync(file);
  }
}
