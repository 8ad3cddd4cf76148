import { Search, Shapes, Sparkles } from "lucide-react";
import { auditionUrl, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { Button, Card, EmptyState, LinkButton, Loading, Note, ProblemNote, toast } from "@/app/_ui/index.ts";
import { Decided } from "./decided.tsx";
import { useMessages } from "./messages.ts";
import { TopicCard } from "./topic-card.tsx";
import { useAccepting } from "./use-accepting.ts";

/** The topics of one mailbox, or of all that the viewer sees. */
export function Topics({ mailboxId }: { mailboxId?: string }) {
  const t = useMessages();
  const { can } = useViewer();
  const { data, problem, loading } = useOperation("listTopics", { mailboxId }, { live: ["progress"] });
  const open = data?.items.filter(({ status }) => status === "open") ?? [];
  const decided = data?.items.filter(({ status }) => status !== "open") ?? [];
  const searching = useAction("findProposals");
  const naming = useAction("nameTopics");
  const accepting = useAccepting(open);
  const severalMailboxes = new Set(open.map(({ mailbox }) => mailbox)).size > 1;
  const accepted = decided.find(({ status, flowName }) => status === "accepted" && flowName);
  const unused = decided.find(({ status, flowName, inUse }) => status === "accepted" && flowName && !inUse);

  async function search() {
    if (await searching.run({ mailboxId })) toast(t("searched"));
  }

  return (
    <div className="flex flex-col gap-4">
      <div className="flex flex-wrap items-center justify-between gap-3">
        <p className="grow basis-64 text-muted text-sm">
          {open.length > 0 &&
            t("summary", { count: open.length, mails: open.reduce((sum, { mails }) => sum + mails, 0) })}
        </p>
        {can("design") && (
          <div className="flex flex-wrap gap-2">
            <Button icon={Search} pending={searching.pending} onClick={search}>
              {t("search")}
            </Button>
            {data?.hasModel && open.some(({ edited }) => !edited) && (
              <Button icon={Sparkles} pending={naming.pending} onClick={() => naming.run({ mailboxId })}>
                {t("name")}
              </Button>
            )}
            {open.length > 1 && (
              <Button variant="primary" {...accepting}>
                {t("acceptAll", { count: open.length })}
              </Button>
            )}
          </div>
        )}
      </div>
      <ProblemNote problem={problem} />
      {loading && <Loading />}
      {data?.searching && <Note icon={Search}>{t("searching")}</Note>}
      {unused && (
        <Note
          tone="warning"
          actions={
            can("admin") && (
              <LinkButton size="sm" href={`/settings/mailboxes/${unused.mailboxId}`}>
                {t("chooseFlow")}
              </LinkButton>
            )
          }
        >
          {t("unused", { flow: unused.flowName ?? "", mailbox: unused.mailbox })}
        </Note>
      )}
      {data && !data.searching && data.items.length === 0 && (
        <EmptyState icon={Shapes} help="guide/2-history" title={t("empty.title")} description={t("empty.body")} />
      )}
      {open.map((topic) => (
        <TopicCard
          key={topic.id}
          topic={topic}
          others={open.filter((other) => other !== topic && other.mailboxId === topic.mailboxId)}
          showMailbox={severalMailboxes}
        />
      ))}
      {decided.length > 0 && (
        <Card
          title={t("decided")}
          actions={accepted && <LinkButton href={auditionUrl(accepted.mailboxId)}>{t("audition")}</LinkButton>}
        >
          <ul className="-my-2 divide-y">
            {decided.map((topic) => (
              <Decided key={topic.id} {...topic} step={topic.added?.step} />
            ))}
          </ul>
        </Card>
      )}
    </div>
  );
}
