"use client";

import { useRouter, useSearchParams } from "next/navigation";
import { useEffect, useRef } from "react";
import { useAction } from "@/app/_client/index.ts";
import { LinkButton, Loading, Note, PageHeader, ProblemNote } from "@/app/_ui/index.ts";
import { useMessages } from "../_connect/messages.ts";

/** Google and Microsoft send the person back here. */
export default function SignedIn() {
  const t = useMessages();
  const router = useRouter();
  const query = useSearchParams();
  const [code, state] = [query.get("code"), query.get("state") ?? ""];
  const { run, problem } = useAction("finishMailboxSignIn", { inline: true });
  const redeemed = useRef(false);

  useEffect(() => {
    if (!code || redeemed.current) return;
    redeemed.current = true;
    void run({ code, state }).then((mailbox) => {
      if (mailbox) router.replace(mailbox.isNew ? `/setup?mailbox=${mailbox.id}` : `/settings/mailboxes/${mailbox.id}`);
    });
  }, [code, state, run, router]);

  if (code && !problem) {
    return (
      <>
        <PageHeader title={t("oauth.finishing")} />
        <Loading />
      </>
    );
  }
  return (
    <>
      <PageHeader title={t("oauth.failed")} />
      {/* Anybody can write this page's address, so of the provider's answer only a bare code is shown. */}
      {problem ? (
        <ProblemNote problem={problem} />
      ) : (
        <Note tone="danger" title={t("oauth.denied")}>
          {query.get("error")?.match(/^\w{1,40}$/)?.[0]}
        </Note>
      )}
      <LinkButton href="/settings/mailboxes" className="self-start">
        {t("oauth.back")}
      </LinkButton>
    </>
  );
}
