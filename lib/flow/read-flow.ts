import { messageOf, SortroomError } from "../base/errors.ts";
import { requireValidFlow } from "./check.ts";
import type { Flow } from "./flow.ts";

export function readFlow(bytes: Uint8Array): Flow {
  return requireValidFlow(parseJson(bytes)).flow;
}

function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    throw new SortroomError("invalid", {
      code: "not-json",
      message: `The flow file cannot be read: ${messageOf(error)}.`,
      remedy: "Correct it, and save it as JSON in UTF-8.",
    });
  }
}
