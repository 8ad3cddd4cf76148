import type { ReactNode } from "react";
import type { Branch, Rewrite } from "#features/proposals/schema.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Badge, Note, TextDiff } from "@/app/_ui/index.ts";
import { Figure } from "../figure.tsx";
import { TemplateText } from "../template-text.tsx";
import { Examples } from "./examples.tsx";
import { useMessages } from "./messages.ts";

export function BranchDetails({ id, position, branch }: { id: string; position: number; branch: Branch }) {
  const t = useMessages();
  const { template, leftOut, description, keywords, extracts, lookups, replay } = branch;
  const values = [...(extracts ? [t("extracts")] : []), ...lookups.map(({ table }) => t("lookup", { table }))];
  return (
    <div className="flex flex-col gap-4">
      <div className="grid gap-x-8 gap-y-5 md:grid-cols-2">
        <div className="flex min-w-0 flex-col gap-3">
          <Part title={t("template")}>
            <TemplateText template={template} />
          </Part>
          {leftOut > 0 && <Note tone="warning">{t("leftOut", { count: leftOut })}</Note>}
          {values.length > 0 && <Part title={t("values")}>{values.join(" · ")}</Part>}
        </div>
        <div className="flex min-w-0 flex-col gap-4">
          <dl className="grid grid-cols-2 gap-4">
            <MonthlySaving {...branch.monthly} />
            <Figure label={t("replay")} note={t("draftedNote")}>
              {t("drafted", replay)}
            </Figure>
          </dl>
          <Part title={t("sorting")}>{description}</Part>
          <Part title={t("keywords")}>
            <div className="mb-1 flex flex-wrap gap-1.5 empty:hidden">
              {keywords.map((keyword) => (
                <Badge key={keyword} tone="rule">
                  {keyword}
                </Badge>
              ))}
            </div>
            {keywords.length > 0
              ? t("byKeyword", { caught: replay.byKeyword, mails: branch.mails, others: replay.others })
              : t("noKeywords")}
          </Part>
        </div>
      </div>
      <Examples id={id} branch={position} />
    </div>
  );
}

function MonthlySaving({ mails, byPeople, calls, cost }: Branch["monthly"]) {
  const t = useMessages();
  const format = useFormat();
  const [first, ...rest] = [
    ...(calls > 0 && cost !== null ? [format.money(cost)] : []),
    ...(calls > 0 ? [t("calls", { count: Math.round(calls) })] : []),
    ...(calls > 0 && cost === null ? [t("unpriced")] : []),
    ...(byPeople > 0 || calls === 0 ? [t("byHand", { count: Math.round(byPeople) })] : []),
    t("perMonth", { count: Math.round(mails) }),
  ];
  return (
    <Figure label={t("saving")} note={rest.join(", ")}>
      {first}
    </Figure>
  );
}

export function RewriteDetails({ id, rewrite: { current, template } }: { id: string; rewrite: Rewrite }) {
  const t = useMessages();
  return (
    <div className="flex flex-col gap-4">
      {template === null ? (
        <>
          <Part title={t("rewrite.current")}>
            <TemplateText template={current} />
          </Part>
          <Note tone="agent">{t("rewrite.toAgent")}</Note>
        </>
      ) : (
        <Part title={t("rewrite.change")}>
          <TextDiff before={current} after={template} className="rounded-lg border bg-canvas px-3.5 py-3" />
        </Part>
      )}
      <Examples id={id} rewritten />
    </div>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="wrap-anywhere text-sm">
      <p className="mb-1 text-muted text-xs">{title}</p>
      {children}
    </div>
  );
}
