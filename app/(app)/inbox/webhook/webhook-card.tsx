"use client";

import type { Ref } from "react";
import { useProblem } from "@/app/_i18n/index.ts";
import { Note, ProblemNote } from "@/app/_ui/index.ts";
import type { Draft } from "../conversation.ts";
import type { SteadyView } from "../steady-view.ts";
import { Exchange } from "./exchange.tsx";
import { useMessages } from "./messages.ts";

/** A webhook that waits for a person. It cannot be edited: it goes as the flow built it. */
export function WebhookCard({ draft, view, ref }: { draft: Draft; view: SteadyView; ref: Ref<HTMLElement> }) {
  const t = useMessages();
  const say = useProblem();
  const { status, problem, step, notes } = draft;
  return (
    <>
      {status === "unknown" && problem ? (
        <Note tone="danger" title={say(problem).message}>
          {t("unclear")}
        </Note>
      ) : (
        <ProblemNote tone={status === "pending" ? "warning" : "danger"} problem={problem} />
      )}
      <section
        ref={ref}
        aria-label={t("title")}
        className="flex flex-col gap-3 rounded-xl border border-line-strong bg-raised px-4 py-3 shadow-card"
      >
        <div className="flex flex-wrap gap-x-2 text-sm">
          <h3 className="font-semibold">{t("title")}</h3>
          {step && <span className="wrap-anywhere text-muted">{t("step", { step })}</span>}
        </div>
        <Exchange draft={draft} files={view.conversation.files} />
        {status === "pending" && Object.keys(notes.change?.needs ?? {}).length > 0 && (
          <p className="text-muted text-xs">{t("goesOn")}</p>
        )}
      </section>
    </>
  );
}
