"use client";

import { useId } from "react";
import { usePhrase } from "@/app/_i18n/index.ts";
import { Button, Checkbox, IconButton } from "@/app/_ui/index.ts";
import type { DraftProps } from "../draft/standing.tsx";
import { RequestLine } from "./marks.tsx";
import { useMessages } from "./messages.ts";
import type { Request } from "./requests.ts";

type Props = Omit<DraftProps, "text">;

/** Each request of a mail that makes several, what became of it, and why the mail took its route. */
export function RequestList({ view, actions }: Props) {
  const t = useMessages();
  const phrase = usePhrase();
  const heading = useId();
  const { all, open, ticked, replying } = actions.requests;
  const decision = view.conversation.run?.decision;
  if (!decision || all.length === 0) return null;
  const fix = actions.fixRequests;
  return (
    <section aria-labelledby={heading} className="rounded-xl border text-sm">
      <div className="flex items-start gap-2 pt-2.5 pr-2 pl-4">
        <div className="wrap-anywhere min-w-0 grow">
          <h3 id={heading} className="font-semibold">
            {t("title")}
          </h3>
          <p className="text-muted">{phrase(decision.explanation)}</p>
        </div>
        {fix?.icon && <IconButton size="sm" icon={fix.icon} label={fix.label} onClick={fix.run} />}
      </div>
      <ol className="px-4 pt-1 pb-2">
        {all.map((request) => (
          <Row key={request.place} request={request} view={view} actions={actions} />
        ))}
      </ol>
      {replying && open.length > 0 && (
        <p className="border-t px-4 py-1.5 text-muted text-xs">
          {ticked.length < open.length ? t("staysInView") : t("willSettle")}
        </p>
      )}
    </section>
  );
}

function Row({ request, view, actions }: Props & { request: Request }) {
  const t = useMessages();
  const { place, category, standing } = request;
  const { replying, ticked, tick, toggle, changeable } = actions.requests;
  const mayChange = actions.settle !== undefined && changeable.includes(request);
  const name = category ?? t("somethingElse");
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1 py-1">
      <RequestLine brief request={request} />
      {mayChange &&
        (replying && standing === "open" ? (
          <Checkbox
            label={t("inReply")}
            checked={ticked.includes(place)}
            onChange={({ target }) => tick(place, target.checked)}
            className="py-1 max-sm:ml-9"
          />
        ) : (
          <Button
            size="sm"
            variant={standing === "open" ? "secondary" : "ghost"}
            disabled={view.busy}
            aria-label={t(standing === "open" ? "settleOne" : "reopenOne", { request: name })}
            onClick={({ detail }) => detail <= 1 && toggle(request)}
            className="max-sm:ml-9"
          >
            {t(standing === "open" ? "settle" : "reopen")}
          </Button>
        ))}
    </li>
  );
}
