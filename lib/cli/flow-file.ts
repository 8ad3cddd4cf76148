import { readFile } from "node:fs/promises";
import { messageOf, SortroomError } from "../base/errors.ts";
import { readFlow } from "../flow/read-flow.ts";

export async function readFlowFile(path: string) {
  const bytes = await readFile(path).catch((error) => {
    throw new SortroomError("invalid", {
      code: "unreadable-flow",
      message: `The flow ${path} cannot be read (${messageOf(error)}).`,
      remedy: "Give --flow the path of a flow file.",
    });
  });
  return readFlow(bytes);
}
