import { CirclePause } from "lucide-react";
import { useAction, useViewer } from "@/app/_client/index.ts";
import { useFormat, useProblem } from "@/app/_i18n/index.ts";
import { Button, LinkButton, Note, ProblemNote } from "@/app/_ui/index.ts";
import { ImportBanners } from "../history/import-banner.tsx";
import { useMessages } from "./messages.ts";
import { useStatus } from "./views.ts";

const BANNER = "shrink-0 rounded-none border-b px-4 py-2";

/** What everybody must know, on every page. */
export function Banners() {
  const t = useMessages();
  const format = useFormat();
  const say = useProblem();
  const { can } = useViewer();
  const { mailboxes = [], sendingPaused, problem } = useStatus();
  const setPaused = useAction("setSendingPaused");
  const paused = mailboxes.filter((mailbox) => mailbox.paused).map(({ address }) => address);
  const partly = paused.length > 0 && paused.length < mailboxes.length;
  return (
    <div className="max-h-[35dvh] shrink-0 overflow-y-auto">
      <ProblemNote problem={problem} className={BANNER} />
      {mailboxes.map(
        ({ id, address, lastSyncAt, cannotSend, problem }) =>
          problem && (
            <Note
              key={id}
              tone="danger"
              className={BANNER}
              title={
                cannotSend
                  ? t("health.cannotSend", { address })
                  : lastSyncAt
                    ? t("health.since", { address, ago: format.ago(lastSyncAt) })
                    : t("health.never", { address })
              }
              actions={
                can("admin") && (
                  <LinkButton size="sm" href={`/settings/mailboxes/${id}`}>
                    {t("health.fix")}
                  </LinkButton>
                )
              }
            >
              {say(problem).message} {say(problem).remedy}
            </Note>
          ),
      )}
      <ImportBanners className={BANNER} />
      {sendingPaused && (
        <Note
          tone="warning"
          icon={CirclePause}
          className={BANNER}
          title={partly ? t("sending.bannerFor", { addresses: format.list(paused) }) : t("sending.banner")}
          actions={
            can("approve") && (
              <Button size="sm" pending={setPaused.pending} onClick={() => setPaused.run({ paused: false })}>
                {t("sending.resume")}
              </Button>
            )
          }
        />
      )}
    </div>
  );
}
