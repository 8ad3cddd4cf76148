"use client";

import { AlarmClock, Ban, Hourglass, UserRound } from "lucide-react";
import type { RefObject } from "react";
import { leavesOpen } from "#engine/decision/explain.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, Note, ProblemNote } from "@/app/_ui/index.ts";
import type { Actions } from "../actions/use-actions.ts";
import { RequestList } from "../decision/request-list.tsx";
import { RequestCard } from "../request/request-card.tsx";
import type { SteadyView } from "../steady-view.ts";
import { WebhookCard } from "../webhook/webhook-card.tsx";
import { DraftCard } from "./draft-card.tsx";
import { mayEdit } from "./editable.ts";
import { useMessages } from "./messages.ts";

export interface DraftProps {
  view: SteadyView;
  actions: Actions;
  text: RefObject<HTMLElement | null>;
}

/** Where the conversation stands, and what there is to decide. */
export function Standing(props: DraftProps) {
  const t = useMessages();
  const format = useFormat();
  const { conversation, draft, writing, leftover, editor } = props.view;
  const { run, problem, handOver } = conversation;
  const halt = run?.status === "working" || run?.status === "waiting" ? run.halt : undefined;
  const listed = handOver && leavesOpen(handOver) && props.actions.requests.all.length > 0;
  return (
    <>
      <ProblemNote problem={problem} />
      {/* It stays while the person writes, or the field would jump at the first save. */}
      {!draft?.runId && handOver?.code !== problem?.code && !listed && !(draft && handOver?.code === "mail-begun") && (
        <ProblemNote tone="accent" icon={UserRound} problem={handOver} />
      )}
      {halt?.type === "work" &&
        (halt.retry ? (
          <ProblemNote tone="warning" problem={halt.retry.problem}>
            {" "}
            {t("retrying", { when: format.ago(halt.retry.at) })}
          </ProblemNote>
        ) : (
          <Note icon={Hourglass} title={t("working")} />
        ))}
      {halt?.type === "wait" && (
        <Note icon={Hourglass} title={t("waitingUntil", { when: format.dateTime(halt.until) })} />
      )}
      <RequestList {...props} />
      {props.actions.request && (
        <RequestCard form={props.actions.request} first={props.text as RefObject<HTMLTextAreaElement | null>} />
      )}
      {(draft || writing) &&
        !props.actions.request &&
        (draft?.kind === "webhook" ? (
          <WebhookCard draft={draft} view={props.view} ref={props.text} />
        ) : (
          <DraftCard {...props} />
        ))}
      {leftover && (
        <Note
          tone="warning"
          title={t("leftover")}
          actions={
            <>
              {mayEdit(props.view) && (
                <Button
                  size="sm"
                  onClick={() => {
                    editor.change({
                      ...leftover,
                      to: leftover.to ?? draft?.to,
                      subject: leftover.subject ?? draft?.subject,
                    });
                    editor.dropLeftover();
                  }}
                >
                  {t("useLeftover")}
                </Button>
              )}
              <Button size="sm" onClick={editor.dropLeftover}>
                {t("dropLeftover")}
              </Button>
            </>
          }
        >
          <p className="whitespace-pre-wrap">{leftover.text}</p>
        </Note>
      )}
      {conversation.view === "snoozed" && (
        <Note icon={AlarmClock} title={t("snoozed", { when: format.dateTime(conversation.snoozedUntil ?? 0) })} />
      )}
      {conversation.sender.blocked && <Note icon={Ban} title={t("blocked")} />}
    </>
  );
}
