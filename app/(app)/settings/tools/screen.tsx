"use client";

import { Plus, Wrench } from "lucide-react";
import { useEffect, useState } from "react";
import { useAction, useOperation } from "@/app/_client/index.ts";
import { Button, Card, EmptyState, Note, PageHeader, ProblemNote } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { ServerCard } from "./server-card.tsx";
import { ServerDialog } from "./server-dialog.tsx";

export function ToolsScreen() {
  const t = useMessages();
  const { data, problem } = useOperation("listToolServers", {}, { live: ["settings"] });
  const [adding, setAdding] = useState(false);
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      {t("add")}
    </Button>
  );
  return (
    <>
      <PageHeader title={t("title")} description={t("description")} actions={data?.items.length !== 0 && add} />
      <SignInResult />
      <ProblemNote problem={problem} />
      {data?.items.length === 0 && (
        <Card>
          <EmptyState
            icon={Wrench}
            help="reference/agent#mcp-servers"
            title={t("empty")}
            description={t("emptyHelp")}
            className="py-8"
          >
            {add}
          </EmptyState>
        </Card>
      )}
      {data?.items.map((server) => (
        <ServerCard key={server.name} server={server} />
      ))}
      {data && <p className="wrap-anywhere text-muted text-sm">{t("programs", { file: data.configFile })}</p>}
      {adding && <ServerDialog close={() => setAdding(false)} />}
    </>
  );
}

/** A server's sign-in sends the browser back to this page, with a code that works once. */
function SignInResult() {
  const t = useMessages();
  const { run, problem } = useAction("finishToolServerSignIn", { inline: true });
  const [refused, setRefused] = useState(false);
  useEffect(() => {
    const { code, state, iss, error } = Object.fromEntries(new URLSearchParams(location.search));
    if (!code && !error) return;
    history.replaceState(null, "", location.pathname);
    if (code && state) void run({ code, state, iss });
    else setRefused(true);
  }, [run]);
  return refused ? <Note tone="danger" title={t("signInRefused")} /> : <ProblemNote problem={problem} />;
}
