import { useFormat } from "@/app/_i18n/index.ts";
import { cn } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import type { Topic } from "./topic.ts";

const COLOURS: Record<keyof Topic["routes"], string> = {
  workflow: "bg-rule",
  acknowledged: "bg-[repeating-linear-gradient(135deg,var(--color-person-soft)_0_2px,var(--color-person)_2px_5px)]",
  agent: "bg-agent",
  person: "bg-person",
};
const ENDINGS = Object.keys(COLOURS) as (keyof typeof COLOURS)[];

export function Legend() {
  const t = useMessages();
  return (
    <ul aria-hidden className="flex flex-wrap gap-x-3.5 gap-y-1 text-muted text-xs">
      {ENDINGS.map((ending) => (
        <li key={ending} className="flex items-center gap-1.5">
          <span className={cn("size-2.5 rounded-xs", COLOURS[ending])} />
          {t(`route.${ending}`)}
        </li>
      ))}
    </ul>
  );
}

/** The words under the bar say all that its colours do. */
export function RouteBar({ routes, mails }: Pick<Topic, "routes" | "mails">) {
  const t = useMessages();
  const format = useFormat();
  const taken = ENDINGS.filter((ending) => routes[ending] > 0);
  return (
    <>
      <span aria-hidden className={cn("flex h-2 gap-px overflow-hidden rounded-full", mails === 0 && "bg-sunken")}>
        {taken.map((ending) => (
          <span key={ending} style={{ flexGrow: routes[ending] }} className={cn("min-w-0.5", COLOURS[ending])} />
        ))}
      </span>
      <span className="mt-1 flex flex-wrap gap-x-2 text-muted text-xs">
        {taken.map((ending) => (
          <span key={ending}>{t(`share.${ending}`, { share: format.percent(routes[ending] / mails) })} </span>
        ))}
      </span>
    </>
  );
}
