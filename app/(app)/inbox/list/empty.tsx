import { MailPlus, Radio, SearchX } from "lucide-react";
import { useOperation, useViewer } from "@/app/_client/index.ts";
import { Button, EmptyState, LinkButton } from "@/app/_ui/index.ts";
import { useMessages as useShellMessages } from "../../_shell/messages.ts";
import { type ListName, useOpenInbox, useStatus, VIEW_ICONS } from "../../_shell/views.ts";
import { ImportOffer, useNotImported } from "../../history/offers.tsx";
import { TrySampleButton } from "../../settings/mailboxes/sample-button.tsx";
import { WORK } from "./list-input.ts";
import { useMessages } from "./messages.ts";

export function Empty({
  name,
  narrowed,
  mailboxId,
}: {
  name: ListName;
  narrowed: boolean;
  mailboxId: string | undefined;
}) {
  const t = useMessages();
  const names = useShellMessages();
  const openInbox = useOpenInbox();
  const admin = useViewer().can("admin");
  const { counts, mailboxes } = useStatus();
  const anyMail = useOperation("listConversations", { limit: 1, countUpTo: 1 }, { live: ["inbox"] });
  const notImported = useNotImported(mailboxId);
  if (mailboxes?.length === 0) {
    return (
      <EmptyState
        icon={MailPlus}
        help="guide/1-start"
        title={t("noMailboxYet")}
        description={admin ? t("noMailboxHint") : t("noMailboxAsk")}
      >
        {admin && (
          <LinkButton variant="primary" href="/setup">
            {t("setUp")}
          </LinkButton>
        )}
        {admin && <TrySampleButton />}
      </EmptyState>
    );
  }
  const offer = notImported && <ImportOffer mailboxId={notImported} primary={!narrowed} />;
  if (narrowed) {
    const hint = offer ? t("nothingFoundYet") : t("nothingFoundHint");
    return (
      <EmptyState icon={SearchX} title={t("nothingFound")} description={hint}>
        {offer}
      </EmptyState>
    );
  }
  if (name === "history" && offer) {
    return (
      <EmptyState
        icon={VIEW_ICONS.history}
        help="guide/2-history"
        title={t("notImported")}
        description={t("about.history")}
      >
        {offer}
      </EmptyState>
    );
  }
  if (anyMail.loading) return null;
  const address = mailboxes?.[0]?.address;
  if (address && anyMail.data?.total === 0) {
    return (
      <EmptyState
        icon={Radio}
        help="guide/3-inbox"
        title={t("noMailYet")}
        description={t("noMailYetHint", { address })}
      >
        {offer}
      </EmptyState>
    );
  }
  const elsewhere = WORK.filter((place) => place !== name && counts[place]);
  const clear = elsewhere.length === 0 && WORK.some((place) => place === name);
  return (
    <EmptyState
      icon={VIEW_ICONS[name]}
      help="guide/3-inbox"
      title={clear ? t("allClear") : t("nothingHere")}
      description={t(`about.${name}`)}
    >
      {elsewhere.map((place) => (
        <Button key={place} icon={VIEW_ICONS[place]} onClick={() => openInbox({ place })}>
          {names(`view.${place}`)} <span className="text-muted">{counts[place]}</span>
        </Button>
      ))}
    </EmptyState>
  );
}
