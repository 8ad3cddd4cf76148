"use client";

import { Check } from "lucide-react";
import Link from "next/link";
import { redirect, useRouter, useSearchParams } from "next/navigation";
import { useOperation } from "@/app/_client/index.ts";
import { Card, cn, Loading, PageHeader } from "@/app/_ui/index.ts";
import { useImports } from "@/app/(app)/history/imports.ts";
import { ConnectForm } from "@/app/(app)/settings/mailboxes/_connect/connect-form.tsx";
import { TrySampleButton } from "@/app/(app)/settings/mailboxes/sample-button.tsx";
import { FlowStep } from "./flow-step.tsx";
import { HistoryStep } from "./history-step.tsx";
import { useMessages } from "./messages.ts";
import { EncoderProgress, ModelStep } from "./model-step.tsx";

type Step = "mailbox" | "model" | "flow" | "history";

/** The address holds the place in the set-up, so that a reload or a sign-in elsewhere comes back to it. */
export function SetupScreen() {
  const t = useMessages();
  const router = useRouter();
  const query = useSearchParams();
  const { data, problem } = useOperation("listMailboxes", {});
  const imports = useImports();
  if (!data || !imports) return <Loading problem={problem} />;

  const real = data.items.filter(({ sample }) => !sample);
  // The environment, or a set-up that was left half-way, may have connected a mailbox already.
  const resuming = real.length > 0 && !query.has("add") && !query.has("mailbox");
  const unfinished =
    real.find(({ flowId }) => !flowId) ?? real.find(({ id }) => !imports.some(({ mailboxId }) => mailboxId === id));
  const id = resuming ? unfinished?.id : query.get("mailbox");
  const asked = resuming && unfinished?.flowId ? "history" : query.get("step");
  if (resuming && !id) redirect("/inbox");
  // The model serves every mailbox, so it is asked for with the first only.
  const first = !real.some((mailbox) => mailbox.id !== id && mailbox.flowId);
  const step: Step = !id ? "mailbox" : asked === "history" ? asked : first && asked !== "flow" ? "model" : "flow";
  return (
    <>
      <Progress
        steps={first ? ["mailbox", "model", "flow", "history"] : ["mailbox", "flow", "history"]}
        current={step}
      />
      <PageHeader
        title={step === "mailbox" && !first ? t("mailbox.another") : t(`${step}.title`)}
        description={t(`${step}.description`)}
      />
      {step === "mailbox" && (
        <>
          <Card>
            <ConnectForm onConnected={(connected) => router.replace(`/setup?mailbox=${connected}`)} />
          </Card>
          {data.total === 0 && (
            <Card
              title={t("mailbox.sample")}
              description={t("mailbox.sampleHint")}
              actions={<TrySampleButton />}
              className="bg-transparent shadow-none"
            />
          )}
          <Link href="/inbox" className="link self-center text-sm">
            {t("toInbox")}
          </Link>
        </>
      )}
      {step === "model" && <ModelStep onDone={() => router.push(`/setup?mailbox=${id}&step=flow`)} />}
      {step === "flow" && id && <FlowStep id={id} onDone={() => router.replace(`/setup?mailbox=${id}&step=history`)} />}
      {step === "history" && id && <HistoryStep id={id} />}
      {(step === "flow" || step === "history") && first && <EncoderProgress />}
    </>
  );
}

function Progress({ steps, current }: { steps: Step[]; current: Step }) {
  const t = useMessages();
  const reached = steps.indexOf(current);
  return (
    <ol aria-label={t("progress")} className="flex items-center gap-3 text-sm">
      {steps.map((step, at) => (
        <li
          key={step}
          aria-current={at === reached ? "step" : undefined}
          className={cn(
            "flex items-center gap-2 not-last:grow not-last:after:ml-1 not-last:after:h-px not-last:after:grow not-last:after:bg-line-strong",
            at === reached ? "font-medium" : "text-muted",
          )}
        >
          <span
            aria-hidden
            className={cn(
              "flex size-5 items-center justify-center rounded-full font-semibold text-[11px]",
              at === reached
                ? "bg-accent text-on-accent"
                : at < reached
                  ? "bg-accent-soft text-accent"
                  : "border border-line-strong",
            )}
          >
            {at < reached ? <Check className="size-3" strokeWidth={3} /> : at + 1}
          </span>
          <span className={cn(at !== reached && "max-sm:sr-only")}>{t(`steps.${step}`)}</span>
        </li>
      ))}
    </ol>
  );
}
