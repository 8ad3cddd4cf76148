import { z } from "zod";
import { defineOperation } from "#core/operations/operation.ts";
import { choicesFor, findSorting, sortingOfRun } from "#features/learning/operations/sorting.ts";
import { learnableText } from "#features/learning/reading.ts";
import type { Store } from "#platform/db/store.ts";
import { DEFAULT_ENCODER } from "#platform/encoder/choice.ts";
import { type EncoderState, encoderIsOn, encoderOf, installed } from "#platform/encoder/installed.ts";
import { encoderError } from "#platform/encoder/problems.ts";
import { closestCategory } from "./closest-category.ts";

export const getEncoder = defineOperation({
  summary: "Says whether the local sentence encoder is off, being downloaded, ready, or has failed.",
  scope: "admin",
  input: z.object({}),
  run: async (_input, { store }) => described(store, await installed(store).follow()),
});

export const setEncoder = defineOperation({
  title: "Encoder switched on or off",
  summary: "Switches the local sentence encoder on or off. On starts its download, or repeats one that has failed.",
  scope: "admin",
  input: z.object({ on: z.boolean() }),
  audit: (input) => input,
  async run({ on }, { store }) {
    const encoder = installed(store);
    if (!isFromEnvironment(store)) await encoderIsOn.set(store, on);
    else if (on === ((await encoder.follow()).status === "off")) throw encoderError("encoder-from-environment", {});
    return described(store, await encoder.follow({ again: true }));
  },
});

export const suggestCategory = defineOperation({
  summary:
    "Names the category whose description is closest in meaning to a mail. Null if none is, or the encoder is off.",
  scope: "read",
  inWorker: true,
  input: sortingOfRun,
  async run(which, call) {
    const sorting = await findSorting(which, call);
    const encoder = await encoderOf(call.store);
    if (!encoder) return { category: null };
    const categories = (await choicesFor(call.store, sorting)).map(({ name, description }) => ({ name, description }));
    return { category: await closestCategory(encoder, categories, learnableText(sorting.question.mails)) };
  },
});

const isFromEnvironment = (store: Store) => Boolean(store.config.env.SORTROOM_ENCODER?.trim());

function described(store: Store, state: EncoderState) {
  return {
    status: state.status,
    /** The size of the download. */
    bytes: state.status === "downloading" ? state.total : DEFAULT_ENCODER.bytes,
    downloaded: state.status === "downloading" ? state.done : null,
    problem: state.status === "failed" ? state.problem : null,
    fromEnvironment: isFromEnvironment(store),
  };
}
