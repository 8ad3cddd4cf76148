import { isSortroomError, type SortroomError } from "#platform/base/errors.ts";
import { isObject, refuseComplexJson } from "#platform/base/json.ts";
import { clip } from "#platform/base/text.ts";
import { errorsIn, MAX_ANSWER_BYTES, readAnswer } from "#platform/net/json-request.ts";
import { queryFailed } from "#platform/net/problems.ts";
import { type NewFile, takeFilesOut } from "./answer-files.ts";

export interface Received {
  /** Missing if it was empty, cut off, too large or not JSON. */
  answer?: unknown;
  files: NewFile[];
}

/** Never throws, since the status has already said what happened. A refusal may be in plain words. */
export async function receive(response: Response, host: string): Promise<Received> {
  let text = "";
  try {
    text = await response.text();
    refuseComplexJson(text);
    const { rest, taken } = takeFilesOut(readAnswer(text, host));
    return JSON.stringify(rest).length > MAX_ANSWER_BYTES ? { files: [] } : { answer: rest, files: taken };
  } catch (error) {
    if (!isSortroomError(error)) throw error;
    return { answer: (!response.ok && clip(text.trim(), 500)) || undefined, files: [] };
  }
}

/** A failure that came under the status 200, and whether the server may have acted before it. */
export function failureIn(
  answer: unknown,
  host: string,
  headers: Headers,
): { error: SortroomError; mayHaveActed: boolean } | undefined {
  const data = isObject(answer) ? answer.data : undefined;
  const failure = errorsIn(answer);
  if (failure) {
    // GraphQL leaves `data` out only when it refused the request before carrying out any of it.
    const refused = data === undefined && isObject(answer) && Object.keys(answer).every(isEnvelope);
    const mayHaveActed = !refused || failure.code === "INTERNAL_SERVER_ERROR";
    return { error: queryFailed(host, failure, headers), mayHaveActed };
  }
  // A mutation that its shop turned down says so in `userErrors`.
  const results = Object.values(isObject(data) ? data : {}).map((result) => errorsIn(result, "userErrors"));
  const turnedDown = results.find(Boolean);
  return turnedDown && { error: queryFailed(host, turnedDown), mayHaveActed: !results.every(Boolean) };
}

const isEnvelope = (key: string) => key === "errors" || key === "extensions";
