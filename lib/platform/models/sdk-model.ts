import {
  extractJsonMiddleware,
  extractReasoningMiddleware,
  generateText,
  jsonSchema,
  type LanguageModelMiddleware,
  NoObjectGeneratedError,
  NoOutputGeneratedError,
  Output,
  wrapLanguageModel,
} from "ai";
import type { z } from "zod";
import { perObject } from "#platform/base/caches.ts";
import { contextFull, nonsense } from "./failures.ts";
import { type CallOptions, type Meter, metering } from "./metered-call.ts";
import { CALL_SETTINGS, jsonSchemaOf, jsonTextIn, type Model, type StructuredRequest } from "./model.ts";
import { optionsFor, providerModel } from "./providers.ts";
import { type Receipt, receiptOf } from "./receipt.ts";
import { estimateTokens } from "./tokens.ts";

const USUAL_ANSWER = 2000;
const SHORTEST_ANSWER = 200;

// They would repeat for every mail, outside the log.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** The provider's model inside Sortroom's middleware. */
export async function sdkModel(meter: Meter): Promise<Pick<Model, "languageModel" | "structured">> {
  const [provider, metered] = await Promise.all([providerModel(meter.connection), metering(meter)]);
  const model = wrapLanguageModel({
    model: provider,
    middleware: [extractReasoningMiddleware({ tagName: "think" }), pairedThinkTags],
  });
  const wrapped = (options: CallOptions, ...inner: LanguageModelMiddleware[]) =>
    wrapLanguageModel({
      model,
      middleware: [...(options.middleware ?? []), fitted(meter), metered(options), ...inner],
    });

  async function structured<Value>(request: StructuredRequest<Value>) {
    const { output, form } = outputFor(request.schema);
    let receipt!: Receipt;
    try {
      const result = await generateText({
        ...CALL_SETTINGS,
        model: wrapped(request, extractJsonMiddleware({ transform: jsonTextIn })),
        instructions: `${request.instructions}\n${form}`,
        prompt: request.prompt,
        maxOutputTokens: request.maxOutputTokens,
        output,
        onStepEnd(step) {
          receipt = receiptOf(step) as Receipt;
        },
      });
      return { value: result.output as Value, ...receipt };
    } catch (error) {
      if (!NoObjectGeneratedError.isInstance(error) && !NoOutputGeneratedError.isInstance(error)) throw error;
      const failure = nonsense();
      await meter.ledger.fail(receipt.callId, failure.problem.code);
      throw Object.assign(failure, { providerMetadata: { sortroom: receipt } });
    }
  }

  return { languageModel: async (options) => wrapped(options), structured };
}

/** Keeps prompt and answer within the context: the answer gets what is left, and too long a prompt is not sent. */
function fitted({ connection, limits: { context } }: Meter): LanguageModelMiddleware {
  return {
    async transformParams({ params }) {
      const room = context ? context - estimateTokens([params.prompt, params.tools]) : Infinity;
      if (room < SHORTEST_ANSWER) throw contextFull();
      const maxOutputTokens = Math.min(params.maxOutputTokens ?? USUAL_ANSWER, room);
      const providerOptions = { ...params.providerOptions, ...optionsFor(connection, context, maxOutputTokens) };
      return { ...params, maxOutputTokens, providerOptions };
    },
  };
}

/** Local models think aloud first. Their template may swallow the opening tag, and they may never close it. */
const pairedThinkTags: LanguageModelMiddleware = {
  async wrapGenerate({ doGenerate }) {
    const answer = await doGenerate();
    const paired = (text: string) => {
      if (text.trimStart().startsWith("<think>")) return text.includes("</think>") ? text : `${text}</think>`;
      return text.includes("</think>") && !text.trimStart().startsWith("{") ? `<think>${text}` : text;
    };
    const content = answer.content.map((part) => (part.type === "text" ? { ...part, text: paired(part.text) } : part));
    return { ...answer, content };
  },
};

/** Converting a schema costs more than the rest of the call. */
const outputFor = perObject(buildOutput);

/** OpenAI refuses a `"` or a line break in an enum, so the model chooses among look-alikes, which are changed back. */
function buildOutput(schema: z.ZodType) {
  const originals = new Map<unknown, unknown>();
  function lookAlike(value: unknown) {
    const shown = typeof value === "string" ? value.replaceAll('"', "＂").replaceAll("\n", "↵") : value;
    if (shown !== value) originals.set(shown, value);
    return shown;
  }
  const sent = JSON.parse(JSON.stringify(jsonSchemaOf(schema)), (key, value) =>
    key === "enum" && Array.isArray(value) ? value.map(lookAlike) : value,
  );
  function validate(answer: unknown) {
    const parsed = schema.safeParse(JSON.parse(JSON.stringify(answer), (_key, value) => originals.get(value) ?? value));
    return parsed.success ? { success: true as const, value: parsed.data } : parsed;
  }
  return {
    output: Output.object({ schema: jsonSchema(sent, { validate }) }),
    // For servers that ignore the schema.
    form: `Answer with one JSON object with these keys: ${Object.keys(sent.properties ?? {}).join(", ")}.`,
  };
}
