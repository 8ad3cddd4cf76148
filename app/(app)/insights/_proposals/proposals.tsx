import { Lightbulb, Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { type OutputOf, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { Badge, Button, Card, EmptyState, LinkButton, Loading, ProblemNote, toast } from "@/app/_ui/index.ts";
import { BranchDetails, RewriteDetails } from "./branch.tsx";
import { useMessages } from "./messages.ts";

type Proposal = OutputOf<"listProposals">["items"][number];

export function Proposals() {
  const t = useMessages();
  const { can } = useViewer();
  const { data, problem, loading } = useOperation("listProposals", { status: "all" }, { live: ["progress"] });
  const searching = useAction("findProposals");
  const open = data?.items.filter(({ status }) => status === "open") ?? [];
  const decided = data?.items.filter(({ status }) => status !== "open") ?? [];

  async function search() {
    const found = await searching.run({});
    if (found && found.open <= open.length) toast(t("nothingNew"));
  }

  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <p className="grow basis-64 text-muted text-sm">{t("about")}</p>
        {can("design") && (
          <Button icon={Search} pending={searching.pending} onClick={search}>
            {t("search")}
          </Button>
        )}
      </div>
      <ProblemNote problem={problem} />
      {loading && <Loading />}
      {data && open.length === 0 && (
        <EmptyState icon={Lightbulb} title={t("empty.title")} description={t("empty.body")} />
      )}
      {open.map((proposal) => (
        <OpenProposal key={proposal.id} proposal={proposal} />
      ))}
      {decided.length > 0 && (
        <Card title={t("decided")}>
          <ul className="-my-2 divide-y">
            {decided.toReversed().map((proposal) => (
              <DecidedProposal key={proposal.id} proposal={proposal} />
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}

function useWords({ suggestion }: Proposal) {
  const t = useMessages();
  if (suggestion.kind === "first-flow")
    return { name: t("firstFlow.title"), about: t("firstFlow.about", { count: suggestion.branches.length }) };
  if (suggestion.kind === "rewrite") {
    const { step, changed, correspondents } = suggestion.rewrite;
    return { name: step, about: t("rewrite.about", { changed, correspondents }) };
  }
  const [{ name, mails, correspondents }] = suggestion.branches;
  return { name, about: t("category", { mails, correspondents }) };
}

function OpenProposal({ proposal }: { proposal: Proposal }) {
  const t = useMessages();
  const { can } = useViewer();
  const router = useRouter();
  const { id, suggestion, updatedAt, flowName, mailbox } = proposal;
  const { name, about } = useWords(proposal);
  const accepting = useAction("acceptProposal");
  const dismissing = useAction("dismissProposal");

  async function accept() {
    const draft = await accepting.run({ id, seen: updatedAt });
    if (draft) router.push(`/flows/${draft.flowId}`);
  }

  const title = (
    <span className="wrap-anywhere flex flex-wrap items-center gap-2">
      {name}
      <Badge tone={suggestion.kind === "rewrite" ? "warning" : "accent"}>{t(`kind.${suggestion.kind}`)}</Badge>
    </span>
  );
  return (
    <Card title={title} description={about}>
      {suggestion.kind === "rewrite" ? (
        <RewriteDetails id={id} rewrite={suggestion.rewrite} />
      ) : (
        [...suggestion.branches.entries()].map(([position, branch]) => (
          <div key={position} className={suggestion.kind === "first-flow" ? "mt-4 border-t pt-4" : undefined}>
            {suggestion.kind === "first-flow" && <h3 className="wrap-anywhere mb-3 font-medium">{branch.name}</h3>}
            <BranchDetails id={id} position={position} branch={branch} />
          </div>
        ))
      )}
      <div className="mt-4 flex flex-wrap items-center justify-end gap-2 border-t pt-4">
        <p className="wrap-anywhere grow basis-64 text-muted text-xs">
          {[flowName, mailbox, t("nothingRuns")].filter(Boolean).join(" · ")}
        </p>
        {can("design") && (
          <>
            <Button variant="ghost" pending={dismissing.pending} onClick={() => dismissing.run({ id })}>
              {t("dismiss")}
            </Button>
            <Button variant="primary" pending={accepting.pending} onClick={accept}>
              {t(suggestion.kind === "first-flow" ? "create" : "accept")}
            </Button>
          </>
        )}
      </div>
    </Card>
  );
}

function DecidedProposal({ proposal }: { proposal: Proposal }) {
  const t = useMessages();
  const { can } = useViewer();
  const restoring = useAction("restoreProposal");
  const { id, status, decidedBy, targetFlowId, flowName } = proposal;
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-1 py-2 text-sm">
      <span className="wrap-anywhere font-medium">{useWords(proposal).name}</span>
      <span className="grow text-muted">
        {t(status === "accepted" ? "accepted" : "dismissed", { name: decidedBy?.name ?? "" })}
      </span>
      {status === "accepted" && flowName && (
        <LinkButton size="sm" variant="ghost" href={`/flows/${targetFlowId}`}>
          {t("open")}
        </LinkButton>
      )}
      {can("design") && (
        <Button size="sm" variant="ghost" pending={restoring.pending} onClick={() => restoring.run({ id })}>
          {t("restore")}
        </Button>
      )}
    </li>
  );
}
