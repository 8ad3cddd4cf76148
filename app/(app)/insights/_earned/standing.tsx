import { useState } from "react";
import { type OutputOf, useAction, useViewer } from "@/app/_client/index.ts";
import { useFormat, usePhrase } from "@/app/_i18n/index.ts";
import { Badge, Button, CancelOr, cn, Dialog, RungBadge, useRungName } from "@/app/_ui/index.ts";
import { TemplateText } from "../../topics/template-text.tsx";
import { useMessages } from "./messages.ts";

type Listing = OutputOf<"listEarnedSending">;
type Item = Listing["items"][number];
export type Rules = Pick<Listing, "threshold" | "spotChecks">;

interface StandingProps {
  item: Item;
  standing: Item["rungs"][number];
  rules: Rules;
}

/** A template's record on one rung. */
export function Standing(props: StandingProps) {
  const { item, standing, rules } = props;
  const t = useMessages();
  const format = useFormat();
  const { can } = useViewer();
  const demoting = useAction("demoteTemplate");
  const { rung, status, unedited, correspondents, needed, promotion, demotion } = standing;
  // Rounded down, so that it never reads as reached when it is not.
  const bound = format.percent(Math.floor(standing.bound * 1000) / 1000, 1);
  const remarks = [
    promotion && t("promotedBy", { name: promotion.by, date: format.date(promotion.at) }),
    demotion && t(`demoted.${demotion.reason}`),
    status === "earning" && t("needed", { count: needed }),
  ];
  return (
    <li className="flex flex-col gap-2 text-sm">
      <div className="flex flex-wrap items-center gap-2">
        <RungBadge rung={rung} />
        <span className="grow">
          {correspondents > 0 ? t("record", { unedited, count: correspondents }) : t("afresh")}
        </span>
        <span className="font-semibold tabular-nums">{t("bound", { bound })}</span>
      </div>
      <Ways {...standing} />
      <div
        role="img"
        aria-label={`${t("meter", { threshold: format.percent(rules.threshold, 1) })}: ${bound}`}
        className="relative h-2 rounded-full bg-sunken"
      >
        <div
          className={cn("h-full rounded-full", status === "earning" ? "bg-accent" : "bg-success")}
          style={{ width: `${100 * standing.bound}%` }}
        />
        <div
          className="absolute -inset-y-1 w-1 border-surface border-x bg-ink"
          style={{ left: `${100 * rules.threshold}%` }}
        />
      </div>
      <div className="flex flex-wrap items-center gap-2">
        {status === "promoted" && <Badge tone="success">{t("automatic")}</Badge>}
        <p className="grow basis-40 text-muted text-xs">{remarks.filter(Boolean).join(" ")}</p>
        {status === "promoted" && can("approve") && (
          <Button size="sm" pending={demoting.pending} onClick={() => demoting.run(routeOf(item, standing))}>
            {t("demote")}
          </Button>
        )}
        {status === "ready" && can("publish") && <Promote {...props} />}
      </div>
    </li>
  );
}

/** The mail that the record is about. */
function Ways({ ways, status }: StandingProps["standing"]) {
  const t = useMessages();
  const say = usePhrase();
  if (ways.length === 0 && status === "promoted") return <p className="text-muted text-xs">{t("wayGone")}</p>;
  return [...ways.entries()].map(([position, { exits, keywords }]) => (
    <p key={position} className="wrap-anywhere flex flex-wrap items-center gap-1.5 text-muted text-xs empty:hidden">
      {exits.length > 0 && t(keywords.length > 0 ? "viaKeywords" : "via", { way: exits.map(say).join(" › ") })}
      {[...new Set(keywords)].map((keyword) => (
        <Badge key={keyword}>{keyword}</Badge>
      ))}
    </p>
  ));
}

const routeOf = ({ flowId, step, templateKey }: Item, { rung, way }: StandingProps["standing"]) => ({
  flowId,
  step,
  templateKey,
  rung,
  way,
});

function Promote({ item, standing, rules }: StandingProps) {
  const t = useMessages();
  const format = useFormat();
  const nameOf = useRungName();
  const [open, setOpen] = useState(false);
  const promoting = useAction("promoteTemplate");
  const footer = (
    <CancelOr
      action={t("confirm.action")}
      type="button"
      pending={promoting.pending}
      onClick={() => promoting.run(routeOf(item, standing)).then(() => setOpen(false))}
    />
  );
  return (
    <>
      <Button size="sm" variant="primary" onClick={() => setOpen(true)}>
        {t("promote")}
      </Button>
      <Dialog
        open={open}
        onOpenChange={setOpen}
        title={t("confirm.title", { step: item.step })}
        description={t("confirm.body", { rung: nameOf(standing.rung), spotChecks: format.percent(rules.spotChecks) })}
        footer={footer}
      >
        <div className="flex flex-col gap-3">
          <Ways {...standing} />
          <TemplateText template={item.template} />
        </div>
      </Dialog>
    </>
  );
}
