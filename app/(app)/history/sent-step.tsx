import { BookOpen, Send } from "lucide-react";
import { useState } from "react";
import { type OutputOf, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { useLocale } from "@/app/_i18n/index.ts";
import { Button, Field, LinkButton, Note, Textarea } from "@/app/_ui/index.ts";
import { JourneyStep, type StepProps } from "./journey-step.tsx";
import { useMessages } from "./sent-messages.ts";

type Found = OutputOf<"proposeFromSent">;
type Voice = Pick<Found, "style" | "signature">;

export function SentStep({ mailbox: { id: mailboxId }, latest }: StepProps) {
  const t = useMessages();
  const language = useLocale();
  const { can } = useViewer();
  const { data } = useOperation("getSentProposals", { mailboxId }, { live: ["progress"] });
  const propose = useAction("proposeFromSent");
  const [found, setFound] = useState<Found>();
  const { offered = 0, waiting = 0, style = "", signature = "" } = data ?? {};
  const state = latest?.status !== "done" && offered === 0 ? "later" : style && waiting === 0 ? "done" : "open";
  const isNew = !found && offered === 0 && !style;
  return (
    <JourneyStep title={t("title")} about={t("about")} state={state}>
      <div className="flex flex-col gap-3">
        {waiting > 0 && (
          <Note icon={BookOpen} tone="accent" title={t("waiting", { count: waiting })}>
            {t("waitingHint")} {found && found.left > 0 && t("left", { count: found.left })}
          </Note>
        )}
        {found?.proposed === 0 && found.left === 0 && waiting === 0 && <Note title={t("none")}>{t("noneHint")}</Note>}
        {style && (
          <Note tone="success" title={t("inUse")}>
            {can("admin") && (
              <a className="underline" href={`/settings/mailboxes/${mailboxId}`}>
                {t("change")}
              </a>
            )}
          </Note>
        )}
        <div className="flex flex-wrap gap-2 empty:hidden">
          {waiting > 0 && <LinkButton href="/knowledge">{t("review")}</LinkButton>}
          {can("design") && (
            <Button
              icon={isNew ? Send : undefined}
              pending={propose.pending}
              onClick={async () => setFound(await propose.run({ mailboxId, language }))}
            >
              {t(isNew ? "offer" : found || style ? "again" : "voice")}
            </Button>
          )}
        </div>
        {found?.style && !style && (
          <VoiceForm mailboxId={mailboxId} style={found.style} signature={signature || found.signature} />
        )}
      </div>
    </JourneyStep>
  );
}

function VoiceForm({ mailboxId, ...proposed }: Voice & { mailboxId: string }) {
  const t = useMessages();
  const mayAccept = useViewer().can("admin");
  const accept = useAction("updateMailbox");
  const [settings, setSettings] = useState(proposed);
  const field = (name: keyof Voice, hint: string, maxLength: number) => (
    <Field label={t(name)} hint={hint}>
      <Textarea
        rows={3}
        className="field-sizing-content min-h-20"
        maxLength={maxLength}
        readOnly={!mayAccept}
        value={settings[name]}
        onValue={(text) => setSettings({ ...settings, [name]: text })}
      />
    </Field>
  );
  return (
    <div className="mt-1 flex flex-col gap-4 border-t pt-4">
      {field("style", t("styleHint"), 2000)}
      {field("signature", t("signatureHint"), 5000)}
      {mayAccept ? (
        <Button
          variant="primary"
          className="self-start"
          pending={accept.pending}
          onClick={() => accept.run({ id: mailboxId, settings })}
        >
          {t("accept")}
        </Button>
      ) : (
        <p className="text-muted text-sm">{t("askAdmin")}</p>
      )}
    </div>
  );
}

export function SentOffer() {
  const t = useMessages();
  if (!useViewer().can("design")) return null;
  return (
    <LinkButton icon={Send} href="/history">
      {t("offer")}
    </LinkButton>
  );
}
