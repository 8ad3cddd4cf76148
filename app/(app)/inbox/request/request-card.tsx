"use client";

import type { RefObject } from "react";
import { useViewer } from "@/app/_client/index.ts";
import { useFormat, useIssue } from "@/app/_i18n/index.ts";
import { Field, Input, Note, ProblemNote, RungBadge, Textarea } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import type { RequestForm } from "./use-request.ts";

/** The exact call, argument by argument, or the agent's question. `first` is given its first field. */
export function RequestCard({
  form: { request, fields, issues, note, type },
  first,
}: {
  form: RequestForm;
  first: RefObject<HTMLTextAreaElement | null>;
}) {
  const t = useMessages();
  const format = useFormat();
  const say = useIssue();
  const refusalOf = (name: string) => issues.flatMap((issue) => (issue.path[0] === name ? say(issue) : [])).join(" ");
  const readOnly = !useViewer().can("approve");
  const growing = { rows: 1, readOnly, className: "field-sizing-content resize-none" };
  return (
    <section
      data-writing
      aria-label={t(request.kind)}
      className="wrap-anywhere flex flex-col gap-3 rounded-xl border border-agent/40 bg-raised p-4 shadow-card"
    >
      <div className="flex items-center gap-2 text-sm">
        <h3 className="font-semibold">{t(request.kind)}</h3>
        <RungBadge rung="agent" />
      </div>
      {request.kind === "question" ? (
        <p className="whitespace-pre-wrap">{request.question}</p>
      ) : (
        <>
          <div>
            <p className="font-medium font-mono text-sm">{request.name.replace("__", " › ")}</p>
            <p className="line-clamp-3 text-muted text-sm">{request.description}</p>
          </div>
          <ProblemNote tone="warning" problem={request.warning} />
          {request.earlier.map(({ name, at, outcome }) => (
            <Note key={at} tone="warning" title={t("earlier", { name, outcome, when: format.ago(at) })} />
          ))}
          {Object.entries(request.pinned).map(([name, value]) => (
            <Field key={name} label={name} hint={t("pinned")}>
              <Input disabled value={value} />
            </Field>
          ))}
          {fields.map(({ name, text, value }, at) => (
            <Field key={name} label={name} error={value === undefined ? t("badValue") : refusalOf(name)}>
              <Textarea
                {...growing}
                ref={at === 0 ? first : undefined}
                value={text}
                onValue={(value) => type({ values: { [name]: value } })}
              />
            </Field>
          ))}
        </>
      )}
      {request.reason && (
        <p className="text-sm">
          <span className="text-muted">{t("reason")}:</span> {request.reason}
        </p>
      )}
      <Field label={request.kind === "call" ? t("note") : t("answer")} className="border-t pt-3">
        <Textarea
          {...growing}
          ref={fields.length === 0 ? first : undefined}
          maxLength={2000}
          value={note}
          onValue={(value) => type({ note: value })}
        />
      </Field>
    </section>
  );
}
