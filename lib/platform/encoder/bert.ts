import type { BertConfig } from "./model-folder.ts";
import { OnnxGraph } from "./onnx.ts";
import type { Weights } from "./weights.ts";

/**
 * BERT's layers as an ONNX model, from `embedded` tokens to a vector for each. It is made from the publisher's own
 * weights, so that the word vectors can stay on disk.
 */
export function bertModel(config: BertConfig, weights: Weights): Uint8Array {
  const graph = new OnnxGraph();
  const epsilon = config.layer_norm_eps;
  const scaleAndBias = (name: string) =>
    ["weight", "bias"].map((part) => graph.constant(weights.read(`${name}.${part}`)));

  function dense(name: string, input: string): string {
    const bias = weights.read(`${name}.bias`);
    const { matrix, scales } = quantised(weights.read(`${name}.weight`), bias.length);
    const shape = [matrix.length / bias.length, bias.length];
    const inputs = [input, graph.constant(matrix, shape), graph.constant(scales), "", graph.constant(bias)];
    return graph.node("DynamicQuantizeMatMul", inputs);
  }

  function output(name: string, input: string, skip: string): string {
    const inputs = [dense(`${name}.dense`, input), skip, ...scaleAndBias(`${name}.LayerNorm`)];
    return graph.node("SkipLayerNormalization", inputs, { epsilon });
  }

  let state = graph.node("LayerNormalization", [graph.input("embedded"), ...scaleAndBias("embeddings.LayerNorm")], {
    epsilon,
  });
  for (let index = 0; index < config.num_hidden_layers; index++) {
    const layer = `encoder.layer.${index}`;
    const projections = ["query", "key", "value"].map((part) => dense(`${layer}.attention.self.${part}`, state));
    const attended = graph.node("MultiHeadAttention", projections, { num_heads: config.num_attention_heads });
    state = output(`${layer}.attention.output`, attended, state);
    state = output(`${layer}.output`, graph.node("Gelu", [dense(`${layer}.intermediate.dense`, state)]), state);
  }
  return graph.toModel(state);
}

/** Transposed, and in 8 bits with a scale for each output. */
function quantised(weight: Float32Array, outputs: number) {
  const inputs = weight.length / outputs;
  const matrix = new Int8Array(weight.length);
  const scales = new Float32Array(outputs);
  for (let output = 0; output < outputs; output++) {
    const row = weight.subarray(output * inputs, (output + 1) * inputs);
    let largest = 0;
    for (let input = 0; input < inputs; input++) largest = Math.max(largest, Math.abs(row[input] ?? 0));
    const scale = largest / 127 || 1;
    scales[output] = scale;
    for (let input = 0; input < inputs; input++)
      matrix[input * outputs + output] = Math.round((row[input] ?? 0) / scale);
  }
  return { matrix, scales };
}
