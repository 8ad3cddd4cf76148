import { History, Send } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { expanded } from "#engine/flow/calls.ts";
import { diffFlows, isUnpublished } from "#engine/flow/diff.ts";
import { auditionUrl, historyUrl, useAction, useOperation } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import {
  Button,
  CancelOr,
  Checkbox,
  Dialog,
  LinkButton,
  Loading,
  Note,
  ProblemNote,
  toast,
  toggled,
} from "@/app/_ui/index.ts";
import type { Stored } from "../_editor/draft.ts";
import { useEditor } from "../_editor/editor-state.tsx";
import { PanelSection } from "../_editor/panel.tsx";
import { Changes } from "./changes.tsx";
import { useMessages } from "./messages.ts";
import { useLeftBehind, useRunCounts } from "./older-runs.tsx";

export function PublishDialog({ onClose }: { onClose(): void }) {
  const t = useMessages();
  const format = useFormat();
  const { id, info, flow, revision, unsaved, saveProblem, check, select } = useEditor();
  const publishing = useAction("publishFlow", { inline: true });
  const assigning = useAction("setMailboxFlow");
  const mailboxes = useOperation("listMailboxes", {}).data?.items ?? [];
  const { all } = useRunCounts();
  const leftBehind = useLeftBehind();
  const router = useRouter();
  // A flow that was made from a mailbox's topics is meant for that mailbox.
  const { data: topics, loading } = useOperation("listTopics", {}, { enabled: !info.published });
  const madeFor = info.published
    ? undefined
    : topics?.items.find((one) => one.status === "accepted" && one.flowId === id);
  const [ticked, setJoining] = useState<string[]>();
  const joining = ticked ?? (madeFor && !madeFor.inUse ? [madeFor.mailboxId] : []);
  // The revision on screen is the one that is published. A colleague's later edit is refused, never slipped in.
  const [seen, setSeen] = useState<Stored>();
  if (!seen && !unsaved) setSeen({ revision, definition: flow });

  const errors = check.problems.filter(({ severity }) => severity === "error");
  const automatic = Object.entries(seen ? expanded(seen.definition).steps : {}).flatMap(([name, { send }]) =>
    send === "automatic" ? name : [],
  );

  async function publish() {
    const answer = seen && (await publishing.run({ id, revision: seen.revision }));
    if (!answer) return setSeen(undefined);
    for (const mailbox of joining) await assigning.run({ id: mailbox, flow: { id } });
    toast.success(t("publish.done", { number: answer.version }), { description: leftBehind(answer) });
    onClose();
    if (madeFor) router.push(historyUrl(madeFor.mailboxId));
  }

  const footer = (
    <CancelOr
      action={t("publish.action")}
      type="button"
      disabled={!seen || errors.length > 0 || loading}
      pending={publishing.pending || assigning.pending}
      onClick={publish}
    />
  );
  return (
    <Dialog
      onOpenChange={onClose}
      title={t("publish.title", { name: flow.name })}
      description={t("publish.description")}
      footer={footer}
    >
      <div className="flex flex-col gap-5">
        <div className="flex flex-col gap-2 empty:hidden">
          <ProblemNote problem={saveProblem ?? publishing.problem} />
          {(errors.length > 0 ? errors : check.problems).map((problem) => (
            <ProblemNote
              key={`${problem.message} ${problem.path}`}
              problem={problem}
              tone={problem.severity === "error" ? "danger" : "warning"}
              actions={
                problem.step && (
                  <Button
                    size="sm"
                    onClick={() => {
                      select([problem.step ?? ""]);
                      onClose();
                    }}
                  >
                    {t("publish.show")}
                  </Button>
                )
              }
            />
          ))}
          {madeFor && (
            <Note
              title={t("publish.fromTopics")}
              actions={
                <LinkButton size="sm" href={auditionUrl(madeFor.mailboxId)}>
                  {t("publish.audition")}
                </LinkButton>
              }
            />
          )}
          {all && isUnpublished(info.published?.definition, flow) && (
            <Note icon={History} title={t("older.beforePublish", { counted: all })} />
          )}
          {automatic.length > 0 && (
            <Note icon={Send} tone="accent" title={t("publish.automatic", { steps: format.list(automatic) })} />
          )}
        </div>
        <PanelSection title={t("publish.mailboxes")}>
          {mailboxes.map(({ id: mailbox, address, flowId, flowName }) => (
            <Checkbox
              key={mailbox}
              label={address}
              hint={flowName && flowId !== id ? t("publish.replaces", { flow: flowName }) : undefined}
              disabled={flowId === id}
              checked={flowId === id || joining.includes(mailbox)}
              onChange={() => setJoining(toggled(joining, mailbox))}
            />
          ))}
          {info.mailboxes.length + joining.length === 0 && <p className="text-muted text-sm">{t("publish.unused")}</p>}
        </PanelSection>
        <PanelSection title={t("changes")}>
          {seen ? <Changes changes={diffFlows(info.published?.definition, seen.definition)} /> : <Loading />}
        </PanelSection>
      </div>
    </Dialog>
  );
}
