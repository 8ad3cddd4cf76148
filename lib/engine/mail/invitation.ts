import { convertIcsEvent, type IcsDateObject } from "ts-ics";
import { wordsOf } from "#platform/base/text.ts";
import { asBuffer, storable } from "./mime.ts";

const READ_LENGTH = 256 * 1024;

/** What, when and where, and the description unless `body` is there to say the same. It has no words of ours. */
export function invitationText(bytes: Uint8Array, body: string): string {
  const calendar = asBuffer(bytes).toString("utf8", 0, READ_LENGTH);
  // Only the first event is read. The file's own time zones are rules that the library would unroll without bound.
  const [, event] = calendar.split(/^(?:BEGIN|END):VEVENT/m, 2);
  if (!event) return "";
  const {
    summary,
    start,
    end,
    location,
    description = "",
  } = convertIcsEvent(undefined, `BEGIN:VEVENT${event}END:VEVENT`);
  const zone = start?.local?.timezone ?? (/^DTSTART.*Z\r?$/m.test(event) ? "UTC" : "");
  const when = start && `${[start, ...(end && end.type !== "DATE" ? [end] : [])].map(timeOf).join(" – ")} ${zone}`;
  const details = wordsOf(body).join(" ").includes(wordsOf(description).slice(0, 8).join(" ")) ? "" : description;
  const lines = [summary, when, location, details].flatMap((line) => line?.trim() || []);
  return storable(lines.join("\n"));
}

/** On the sender's clock. */
function timeOf({ date, local, type }: IcsDateObject): string {
  return (local?.date ?? date)
    .toISOString()
    .slice(0, type === "DATE" ? 10 : 16)
    .replace("T", " ");
}
