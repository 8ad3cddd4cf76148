import { LoaderCircle } from "lucide-react";
import { auditionUrl, editorUrl, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Badge, LinkButton, Loading, Note } from "@/app/_ui/index.ts";
import { EncoderStatus, useEncoder } from "../settings/model/encoder.tsx";
import { JourneyStep, type StepProps } from "./journey-step.tsx";
import { useMessages } from "./messages.ts";
import { useTopics } from "./use-topics.ts";

const NAMED = 8;

export function TopicsStep({ mailbox, latest }: StepProps) {
  const t = useMessages();
  const format = useFormat();
  const { can } = useViewer();
  const { loaded, all, open, accepted, searching, toPublish, settled } = useTopics(mailbox.id);
  if (mailbox.sample && latest?.status === "done" && all.length === 0 && !searching) return null;
  const state = latest?.status !== "done" && all.length === 0 ? "later" : settled && all.length > 0 ? "done" : "open";
  return (
    <JourneyStep title={t("topics.title")} about={t("topics.about")} state={state}>
      <div className="flex flex-col gap-3">
        {!loaded && <Loading className="py-4" />}
        {searching && (
          <Note icon={LoaderCircle} title={t("topics.searching")} className="[&_svg]:animate-spin">
            {t("topics.searchingHint")}
          </Note>
        )}
        {can("admin") && accepted.length === 0 && <EncoderToCome />}
        {loaded && !searching && all.length === 0 && <Note title={t("topics.none")}>{t("topics.noneHint")}</Note>}
        {accepted.length > 0 && !toPublish && (
          <Note tone="success" title={t("topics.live", { count: accepted.length })} />
        )}
        {toPublish && <Note tone="accent" title={t("topics.unpublished", { flow: toPublish.name })} />}
        {open.length > 0 && (
          <ul className="flex flex-wrap gap-1.5">
            {open.slice(0, NAMED).map(({ id, name, mails }) => (
              <li key={id} className="flex min-w-0">
                <Badge className="min-w-0 max-w-full">
                  <span className="truncate text-ink">{name}</span>
                  {format.number(mails)}
                </Badge>
              </li>
            ))}
          </ul>
        )}
        {all.length > 0 && (
          <div className="flex flex-wrap gap-2">
            {toPublish && can("design") && (
              <LinkButton href={auditionUrl(mailbox.id)}>{t("topics.audition")}</LinkButton>
            )}
            {toPublish && can("publish") && (
              <LinkButton variant="primary" href={editorUrl(toPublish.id)}>
                {t("topics.publish")}
              </LinkButton>
            )}
            <LinkButton
              variant={settled || toPublish || searching ? undefined : "primary"}
              href={`/topics?mailbox=${mailbox.id}`}
            >
              {t("topics.review", { count: open.length })}
            </LinkButton>
          </div>
        )}
      </div>
    </JourneyStep>
  );
}

/** Topics that are found by words alone are grouped again once it is there, so it pays to wait. */
function EncoderToCome() {
  const t = useMessages();
  const encoder = useEncoder();
  if (!encoder || encoder.status === "ready" || encoder.status === "off") return null;
  return (
    <div className="flex flex-col gap-2">
      <p className="text-sm">{t("topics.encoder")}</p>
      <EncoderStatus encoder={encoder} />
    </div>
  );
}
