"use client";

import { Globe, Laptop } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Problem } from "#platform/base/errors.ts";
import { type OutputOf, useAction } from "@/app/_client/index.ts";
import { Button, Card, Checkbox, Note, PageHeader, ProblemNote, toggled } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

type Request = OutputOf<"describeConsent">;

export function Consent({ query, request, email }: { query: string; request: Request; email: string }) {
  const t = useMessages();
  const { client, destination, mailboxes } = request;
  const consent = useAction("giveConsent", { inline: true, refresh: false });
  const [scopes, setScopes] = useState(request.scopes);
  const [mailboxIds, setMailboxIds] = useState(mailboxes.map(({ id }) => id));

  async function allow() {
    const answer = await consent.run({ query, scopes, mailboxIds });
    if (answer) location.replace(answer.redirect);
  }

  return (
    <>
      <PageHeader title={t("title", { name: client.name })} description={t("actsFor", { email })} />
      <Card className="flex flex-col gap-5">
        <Note tone="accent" icon={destination.local ? Laptop : Globe} title={t("goesTo", { host: destination.host })}>
          {destination.local && `${t("local")} `}
          {client.publisher ? t("published", { host: client.publisher }) : t("selfNamed")} {t("onlyIfYours")}
        </Note>
        <Choices title={t("may")}>
          {request.scopes.map((scope) => (
            <Checkbox
              key={scope}
              label={t(`scope.${scope}`)}
              hint={t(`hint.${scope}`)}
              disabled={scope === "read"}
              checked={scopes.includes(scope)}
              onChange={() => setScopes(toggled(scopes, scope))}
            />
          ))}
        </Choices>
        <Choices title={t("mailboxes")}>
          {mailboxes.map(({ id, address }) => (
            <Checkbox
              key={id}
              label={address}
              className="wrap-anywhere"
              checked={mailboxIds.includes(id)}
              onChange={() => setMailboxIds(toggled(mailboxIds, id))}
            />
          ))}
          {mailboxIds.length === 0 && <p className="text-muted text-sm">{t("noMailbox")}</p>}
        </Choices>
        <p className="border-t pt-4 text-muted text-sm">{t("never")}</p>
        <ProblemNote problem={consent.problem} />
        <div className="grid grid-cols-2 gap-2">
          <Button size="lg" onClick={() => location.replace(request.refusal)}>
            {t("decline")}
          </Button>
          <Button size="lg" variant="primary" pending={consent.pending || Boolean(consent.data)} onClick={allow}>
            {t("allow")}
          </Button>
        </div>
      </Card>
      <p className="text-muted text-xs">{t("lasts")}</p>
    </>
  );
}

export function CannotConnect({ problem, back }: { problem: Problem; back?: { href: string; host: string } }) {
  const t = useMessages();
  return (
    <>
      <PageHeader title={t("refused")} />
      <ProblemNote problem={problem} />
      <a href={back?.href ?? "/inbox"} className="link w-fit">
        {back ? t("back", { host: back.host }) : t("toInbox")}
      </a>
    </>
  );
}

function Choices({ title, children }: { title: string; children: ReactNode }) {
  return (
    <fieldset className="flex min-w-0 flex-col gap-3">
      <legend className="mb-2.5 font-semibold">{title}</legend>
      {children}
    </fieldset>
  );
}
