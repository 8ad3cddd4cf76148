import { useState } from "react";
import { encode } from "uqr";
import { PasswordField } from "@/app/_accounts/fields.tsx";
import { codeRequest, useSignInAction } from "@/app/_accounts/sign-in-action.ts";
import { Badge, Button, Card, CopyText, Dialog, Field, Input, ProblemNote, toast } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

export function TwoFactor({ on, onChange }: { on: boolean; onChange(): void }) {
  const t = useMessages();
  const [open, setOpen] = useState(false);
  function finish() {
    toast.success(t(on ? "twoFactor.nowOff" : "twoFactor.nowOn"));
    setOpen(false);
    onChange();
  }
  return (
    <>
      <Card
        title={
          <span className="flex items-center gap-2">
            {t("twoFactor.title")}
            <Badge tone={on ? "success" : "neutral"}>{t(on ? "twoFactor.on" : "twoFactor.off")}</Badge>
          </span>
        }
        description={t("twoFactor.help")}
        actions={<Button onClick={() => setOpen(true)}>{t(on ? "twoFactor.switchOff" : "twoFactor.switchOn")}</Button>}
      />
      {open && <SwitchDialog on={on} finish={finish} close={() => setOpen(false)} />}
    </>
  );
}

/** It comes on only once a code has proved that the app is set up, so nobody is locked out halfway. */
function SwitchDialog({ on, finish, close }: { on: boolean; finish(): void; close(): void }) {
  const t = useMessages();
  const { run, pending, problem } = useSignInAction();
  const [offer, setOffer] = useState<{ totpURI: string; backupCodes: string[] }>();
  async function submit(form: FormData) {
    const answer = await (offer
      ? run(...codeRequest(form))
      : run(`two-factor/${on ? "disable" : "enable"}`, Object.fromEntries(form)));
    if (answer?.totpURI) setOffer({ totpURI: answer.totpURI, backupCodes: answer.backupCodes ?? [] });
    else if (answer) finish();
  }
  return (
    <Dialog
      size={offer ? "md" : "sm"}
      onOpenChange={close}
      title={t("twoFactor.title")}
      onSubmit={submit}
      footer={
        <Button type="submit" variant={on ? "danger" : "primary"} pending={pending}>
          {t(on ? "twoFactor.switchOff" : offer ? "twoFactor.switchOn" : "twoFactor.continue")}
        </Button>
      }
    >
      <div className="flex flex-col gap-4 text-sm">
        {offer ? (
          <>
            <div className="flex gap-4 max-sm:flex-col sm:items-center">
              <QrCode text={offer.totpURI} label={t("twoFactor.qr")} />
              <div className="flex min-w-0 flex-col gap-2">
                <p className="font-medium">{t("twoFactor.scan")}</p>
                <p className="text-muted">{t("twoFactor.orType")}</p>
                <CopyText text={new URL(offer.totpURI).searchParams.get("secret") ?? ""} />
              </div>
            </div>
            <div className="flex flex-col gap-2">
              <p className="font-medium">{t("twoFactor.keep")}</p>
              <CopyText
                text={offer.backupCodes
                  .map((code, place) => code + (place % 3 === 2 ? "\n" : "  "))
                  .join("")
                  .trim()}
              />
            </div>
            <Field label={t("twoFactor.code")}>
              <Input
                name="code"
                inputMode="numeric"
                pattern="\d{3} ?\d{3}"
                autoComplete="one-time-code"
                autoFocus
                required
                className="max-w-40"
              />
            </Field>
          </>
        ) : (
          <PasswordField label={t("currentPassword")} />
        )}
        <ProblemNote problem={problem} />
      </div>
    </Dialog>
  );
}

/** Black on white in the dark theme too, which is what cameras read. */
function QrCode({ text, label }: { text: string; label: string }) {
  const { data, size } = encode(text, { border: 3 });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg
      role="img"
      aria-label={label}
      viewBox={`0 0 ${size} ${size}`}
      shapeRendering="crispEdges"
      className="size-40 shrink-0 self-center rounded-lg border"
    >
      <rect width={size} height={size} fill="white" />
      <path d={squares.join("")} fill="black" />
    </svg>
  );
}
