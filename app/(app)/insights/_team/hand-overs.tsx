import Link from "next/link";
import { editorUrl } from "@/app/_client/index.ts";
import { Card } from "@/app/_ui/index.ts";
import { useMessages as useDecisionsMessages } from "../../decisions/messages.ts";
import { useMessages } from "./messages.ts";
import type { Report } from "./report.ts";

export function HandOvers({ report: { handOvers } }: { report: Report }) {
  const t = useMessages();
  const decisions = useDecisionsMessages();
  const { mails, of, reasons } = handOvers;
  const rarer = reasons.reduce((left, reason) => left - reason.mails, mails);
  const severalFlows = new Set(reasons.flatMap(({ flow }) => flow?.id ?? [])).size > 1;
  return (
    <Card title={t("handOvers.title")} description={t("handOvers.about", { mails, of })}>
      {reasons.length > 0 && (
        <ol className="divide-y text-sm">
          {[...reasons.entries()].map(([position, { cause, category, flow, step, mails: count }]) => (
            <li key={position} className="wrap-anywhere py-3 first:pt-0 last:pb-0">
              <p className="flex justify-between gap-3 font-medium">
                <span>
                  {cause === "rejected" || cause === "no-run" ? t(`handOvers.${cause}`) : decisions(`cause.${cause}`)}
                  {category !== null && <span className="font-normal text-muted"> · {category}</span>}
                </span>
                <span className="shrink-0 tabular-nums">{t("mails", { count })}</span>
              </p>
              <p className="mt-0.5 text-muted">{t(`remedy.${cause}`)}</p>
              {flow && (
                <Link prefetch={false} className="link inline-block py-1" href={editorUrl(flow.id, step ?? undefined)}>
                  {step === null ? decisions("openFlow") : t("handOvers.openStep", { step })}
                  {severalFlows && ` ${t("handOvers.inFlow", { flow: flow.name })}`}
                </Link>
              )}
            </li>
          ))}
        </ol>
      )}
      {rarer > 0 && <p className="mt-3 text-muted text-xs">{t("handOvers.more", { count: rarer })}</p>}
    </Card>
  );
}
