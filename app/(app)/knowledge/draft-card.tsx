import { Check } from "lucide-react";
import { type OutputOf, useAction, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Button, Card, Note, TextDiff } from "@/app/_ui/index.ts";
import { ServedMailboxes } from "../_sharing/mailbox-choice.tsx";
import { useMessages } from "./messages.ts";

export type Draft = OutputOf<"listKnowledgeDrafts">["items"][number];

export function DraftCard({
  draft: { id, revision, title, text, before, author, createdAt, collides, mailboxIds },
}: {
  draft: Draft;
}) {
  const t = useMessages();
  const format = useFormat();
  const accept = useAction("acceptKnowledgeDraft");
  const dismiss = useAction("dismissKnowledgeDraft");
  const actions = useViewer().can("publish") && (
    <>
      <Button pending={dismiss.pending} onClick={() => dismiss.run({ id })}>
        {t("dismiss")}
      </Button>
      <Button
        variant="primary"
        icon={Check}
        disabled={collides}
        pending={accept.pending}
        onClick={() => accept.run({ id, revision })}
      >
        {t("accept")}
      </Button>
    </>
  );
  return (
    <Card
      className="border-accent/40"
      title={t(before ? "draft.change" : "draft.new", { name: author.name })}
      description={
        <>
          {t("draft.help", { when: format.when(createdAt) })}
          <ServedMailboxes thing={{ mailboxIds }} />
        </>
      }
      actions={actions}
    >
      {collides && <Note tone="warning" className="mb-3" title={t("draft.collides")} />}
      <div className="rounded-lg border bg-canvas p-3 text-sm">
        <TextDiff className="mb-1 font-medium" before={before?.title ?? title} after={title} />
        <TextDiff before={before?.text ?? text} after={text} />
      </div>
    </Card>
  );
}
