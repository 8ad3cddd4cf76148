import dynamic from "next/dynamic";
import { type ReactNode, useState } from "react";
import { useAction, useViewer } from "@/app/_client/index.ts";
import { useFormat, useLocale } from "@/app/_i18n/index.ts";
import { Badge, Button, Card, Menu, MenuItem, MenuLabel, Note } from "@/app/_ui/index.ts";
import { Examples } from "./examples.tsx";
import { useMessages } from "./messages.ts";
import { TemplateText } from "./template-text.tsx";
import { type Topic, useAccepting } from "./use-accepting.ts";

// It brings the template parser, which nothing else on these pages needs.
const EditTopic = dynamic(async () => (await import("./edit-topic.tsx")).EditTopic, { ssr: false });

const TONES = { template: "rule", "look-up": "learned", agent: "agent", person: "person" } as const;

export function TopicCard({ topic, others, showMailbox }: { topic: Topic; others: Topic[]; showMailbox: boolean }) {
  const t = useMessages();
  const { can } = useViewer();
  const [editing, setEditing] = useState(false);
  const accepting = useAccepting([topic]);
  const [skipping, merging, restoring] = [
    useAction("dismissProposal"),
    useAction("mergeTopics"),
    useAction("restoreProposal"),
  ];
  const { id, name, route, reason, mails, correspondents, edited } = topic;
  const title = (
    <span className="wrap-anywhere flex flex-wrap items-center gap-2">
      {name}
      <Badge tone={TONES[route]}>{t(`route.${route}`)}</Badge>
    </span>
  );
  const facts = [t("mails", { mails, correspondents }), showMailbox && topic.mailbox, edited && t("edited")];
  return (
    <Card title={title} description={facts.filter(Boolean).join(" · ")} aria-label={name}>
      <div className="flex flex-col gap-4">
        <p className="max-w-prose text-sm">{t(`reason.${reason}`)}</p>
        {route !== "agent" && route !== "person" && <Templates topic={topic} />}
        <Examples id={id} />
      </div>
      {can("design") && (
        <div className="mt-4 flex flex-wrap items-center justify-end gap-1 border-t pt-4 sm:gap-2">
          {edited && (
            <Button
              variant="ghost"
              className="mr-auto"
              pending={restoring.pending}
              onClick={() => restoring.run({ id })}
            >
              {t("reset")}
            </Button>
          )}
          <Button variant="ghost" pending={skipping.pending} onClick={() => skipping.run({ id })}>
            {t("skip")}
          </Button>
          {others.length > 0 && (
            <Menu
              trigger={
                <Button variant="ghost" pending={merging.pending}>
                  {t("merge")}
                </Button>
              }
            >
              <MenuLabel>{t("mergeInto")}</MenuLabel>
              {others.map((other) => (
                <MenuItem key={other.id} onSelect={() => merging.run({ id, into: other.id })}>
                  {other.name}
                </MenuItem>
              ))}
            </Menu>
          )}
          <Button variant="ghost" onClick={() => setEditing(true)}>
            {t("edit")}
          </Button>
          <Button {...accepting}>{t("accept")}</Button>
        </div>
      )}
      {editing && <EditTopic topic={topic} onClose={() => setEditing(false)} />}
    </Card>
  );
}

function Templates({ topic }: { topic: Topic }) {
  const t = useMessages();
  const format = useFormat();
  const languages = new Intl.DisplayNames(useLocale(), { type: "language" });
  const { template, translations, language, leftOut, extracts, lookups, keywords, replay, monthly } = topic;
  if (template === null) return null;
  const texts = Object.entries({ [language]: template, ...translations });
  const values = [...(extracts ? [t("extracts")] : []), ...lookups.map(({ table }) => t("lookup", { table }))];
  const saved = [
    monthly.calls > 0 && monthly.cost !== null && format.money(monthly.cost),
    monthly.calls > 0 && t("calls", { count: Math.round(monthly.calls) }),
    monthly.byPeople > 0 && t("byHand", { count: Math.round(monthly.byPeople) }),
  ].filter(Boolean);
  return (
    <div className="grid gap-x-8 gap-y-4 md:grid-cols-[3fr_2fr]">
      <div className="flex min-w-0 flex-col gap-3">
        {texts.map(([code, text]) => (
          <Part key={code} title={texts.length > 1 ? `${t("template")} · ${languages.of(code)}` : t("template")}>
            <TemplateText template={text} />
          </Part>
        ))}
        {leftOut > 0 && <Note tone="warning">{t("leftOut", { count: leftOut })}</Note>}
      </div>
      <div className="flex min-w-0 flex-col gap-3">
        {values.length > 0 && (
          <Part title={t("values")}>
            {values.join(" · ")}
            <p className="text-muted">{t("drafted", replay)}</p>
          </Part>
        )}
        {saved.length > 0 && <Part title={t("saving")}>{saved.join(", ")}</Part>}
        {keywords.length > 0 && (
          <Part title={t("keywords")}>
            <div className="flex flex-wrap gap-1.5">
              {keywords.map((keyword) => (
                <Badge key={keyword}>{keyword}</Badge>
              ))}
            </div>
          </Part>
        )}
      </div>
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
