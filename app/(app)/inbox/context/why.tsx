"use client";

import { ListTree } from "lucide-react";
import type { ReactNode } from "react";
import { useFormat, usePhrase } from "@/app/_i18n/index.ts";
import { Button, LinkButton, RungBadge } from "@/app/_ui/index.ts";
import type { Actions } from "../actions/use-actions.ts";
import type { Conversation } from "../conversation.ts";
import { ModelSays } from "../decision/marks.tsx";
import { useMessages } from "./messages.ts";
import { Similar } from "./similar.tsx";

type Entry = NonNullable<Conversation["run"]>["trace"][number];

/** The path that the mail took, the rung that settled each step, and what it cost. */
export function Why({ conversation: { run }, actions }: { conversation: Conversation; actions: Actions }) {
  const t = useMessages();
  const format = useFormat();
  const phrase = usePhrase();
  const steps = run?.trace.map((entry, position) => ({ entry, position })) ?? [];
  return (
    <section>
      <h3 className="mb-3 font-medium text-muted text-xs">{t("why")}</h3>
      {!run && <p className="text-muted">{t("noRun")}</p>}
      {run?.decision && actions.requests.all.length === 0 && (
        <p className="wrap-anywhere mb-3">{phrase(run.decision.explanation)}</p>
      )}
      <ModelSays reason={run?.decision?.reason} className="mb-3 text-xs" />
      <ol>
        {steps.map(({ entry, position }) => (
          <Step key={position} entry={entry}>
            {run && entry.rung === "learned" && <Similar runId={run.id} position={position} />}
          </Step>
        ))}
      </ol>
      {run && (
        <>
          <p className="mt-3 text-muted text-xs">
            {t("calls", { count: run.modelCalls })} ·{" "}
            {run.cost !== null && run.modelCalls === 0 ? t("free") : format.money(run.cost)}
          </p>
          <div className="-mx-2 mt-2 -mb-1 flex flex-col *:justify-start">
            {[actions.category, actions.fixRequests, actions.saveCase].map(
              (command) =>
                command && (
                  <Button
                    key={command.label}
                    variant="ghost"
                    size="sm"
                    icon={command.icon}
                    shortcut={command.shortcut}
                    onClick={command.run}
                  >
                    <span className="grow truncate text-left">{command.label}</span>
                  </Button>
                ),
            )}
            <LinkButton variant="ghost" size="sm" icon={ListTree} href={`/runs/${run.id}`}>
              {t("timeline")}
            </LinkButton>
          </div>
        </>
      )}
    </section>
  );
}

function Step({
  entry: { step, kind, title, rung, outcome, label, category, categories, asked, detail },
  children,
}: {
  entry: Entry;
  children: ReactNode;
}) {
  const t = useMessages();
  const phrase = usePhrase();
  const name = title ? phrase(title) : kind;
  // "Otherwise" reads well beside the other exits on the canvas, but says nothing alone.
  const several = asked && asked.length > 1 && asked.map((one) => one.category ?? t("none")).join(" + ");
  const result = several || (category ?? (outcome === "otherwise" ? t("otherwise", { kind }) : label && phrase(label)));
  const ownName = step.toLowerCase() === name.toLowerCase() ? undefined : step;
  return (
    <li className="group wrap-anywhere relative pb-3 pl-5 last:pb-0">
      <span
        aria-hidden
        className="absolute top-4 bottom-[-0.25rem] left-[3.5px] w-px bg-line-strong group-last:hidden"
      />
      <span
        aria-hidden
        className="absolute top-1.5 left-0 size-2 rounded-full"
        style={{ background: `var(--color-${rung})` }}
      />
      <p className="flex items-start justify-between gap-2">
        <span className="font-medium">{name}</span>
        {(rung !== "rule" || Boolean(categories?.length)) && <RungBadge rung={rung} />}
      </p>
      <p className="text-muted text-xs">
        {ownName}
        {result && (
          <>
            {" "}
            → <span className="font-medium text-ink">{result}</span>
          </>
        )}
        {typeof detail?.keyword === "string" && (
          <span className="block">{t("keyword", { keyword: detail.keyword })}</span>
        )}
      </p>
      {children}
    </li>
  );
}
