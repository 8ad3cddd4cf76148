import type { OutputOf } from "@/app/_client/index.ts";
import { useFormat, usePhrase } from "@/app/_i18n/index.ts";
import { Avatar, Badge, Facts } from "@/app/_ui/index.ts";
import { useActionNames } from "./actions.ts";
import { useMessages } from "./messages.ts";
import { isKeyOf, useDetailWords } from "./words.ts";

/** The details that say most at a glance. The rest, ids above all, show when the entry is opened. */
const TELLING = ["person", "to", "address", "name", "title", "host", "through", "role"];

export function AuditEntry({
  entry: { at, actor, action, title, details, removed },
}: {
  entry: OutputOf<"listAudit">["items"][number];
}) {
  const t = useMessages();
  const actionName = useActionNames();
  const say = usePhrase();
  const format = useFormat();
  const { label, value } = useDetailWords(removed);
  const shown = (name: string) => value(name, details[name]);
  const named = ["id", "mailboxId"].filter(
    (name) => typeof details[name] === "string" && shown(name) !== details[name],
  );
  const telling = new Set([...named, ...TELLING.filter((name) => details[name])].map(shown));
  const heading = (
    <>
      <Avatar name={actor.name} />
      <span className="min-w-0 grow">
        <span className="block">
          <span className="mr-1 font-medium">
            {isKeyOf(useActionNames.en, action) ? actionName(action) : say(title ?? action)}
          </span>{" "}
          <span className="wrap-anywhere text-muted">{[...telling].join(" · ")}</span>
        </span>
        <span className="flex items-center gap-1.5 text-muted text-xs">
          <span className="truncate">{actor.name}</span>
          {actor.kind !== "person" && <Badge>{t(`kind.${actor.kind}`)}</Badge>}
        </span>
      </span>
      <time dateTime={new Date(at).toISOString()} className="shrink-0 text-right text-muted text-xs tabular-nums">
        <span className="block">{format.time(at)}</span>
        {format.date(at)}
      </time>
    </>
  );
  const row = "flex items-center gap-3 py-2.5 text-sm";
  if (Object.keys(details).length === 0) return <li className={row}>{heading}</li>;
  return (
    <li>
      <details>
        <summary className={`${row} -mx-2 cursor-pointer rounded-md px-2 hover:bg-ink/4`}>{heading}</summary>
        <Facts
          of={Object.keys(details).map((name) => [label(name), shown(name)])}
          className="mb-3 ml-9 grid-cols-[fit-content(50%)_1fr] rounded-lg bg-canvas p-3 text-xs"
        />
      </details>
    </li>
  );
}
