import { Check, Hourglass, Lightbulb } from "lucide-react";
import { editorUrl } from "@/app/_client/index.ts";
import { Button, cn, LinkButton } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { useMaySwitch, type Wish } from "./switch.tsx";
import type { Flow, Topic } from "./topic.ts";

const ICONS = { wait: Hourglass, keep: Check, switch: Lightbulb, fix: Lightbulb };

/** The recommendation, the count that it rests on, and the way to follow it. */
export function Advice({ flow, topic, onSwitch }: { flow: Flow; topic: Topic; onSwitch(wish: Wish): void }) {
  const t = useMessages();
  const maySwitch = useMaySwitch(flow);
  const { advice, route, reason, count, of } = topic.recommendation;
  const Icon = ICONS[advice];
  const urges = advice === "switch" || advice === "fix";
  const remedy = FIXES.find((one) => one === reason) ?? "other";
  const headline = route
    ? t(`advice.${route}`)
    : advice === "fix"
      ? t(`fix.${remedy}`)
      : t(`advice.${advice === "keep" ? "keep" : "wait"}`);
  return (
    <div
      className={cn(
        "col-span-full flex flex-wrap items-center gap-x-4 gap-y-2 @4xl:ml-4",
        urges ? "rounded-lg bg-accent-soft px-2.5 py-1.5" : "text-muted text-xs",
      )}
    >
      <p className="flex min-w-0 grow basis-64 gap-1.5">
        <Icon aria-hidden className={cn("shrink-0", urges ? "mt-0.5 size-4 text-accent" : "mt-px size-3.5")} />
        <span>
          <span className="font-medium">{headline}</span> {t(`reason.${reason}`, { count, of })}
        </span>
      </p>
      {route && maySwitch && (
        <Button size="sm" onClick={() => onSwitch({ flow, topic, route })}>
          {t("follow")}
        </Button>
      )}
      {advice === "fix" &&
        (reason === "needs-categories" ? (
          <LinkButton size="sm" href="/insights?tab=proposals">
            {t("seeProposals")}
          </LinkButton>
        ) : (
          <LinkButton size="sm" href={editorUrl(flow.id, topic.step)}>
            {t("openFlow")}
          </LinkButton>
        ))}
    </div>
  );
}

const FIXES = ["missorted", "lacks-data", "needs-categories"] as const;
