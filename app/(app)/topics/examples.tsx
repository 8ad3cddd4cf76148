import { ChevronRight } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { inAllMailUrl, useOperation } from "@/app/_client/index.ts";
import { Loading, ProblemNote, TextDiff } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

/** With `rewritten`, the template's text came first and a person changed it. */
export function Examples({ id, rewritten }: { id: string; rewritten?: boolean }) {
  const t = useMessages();
  const [open, setOpen] = useState(false);
  const { data, problem, loading } = useOperation("getProposalExamples", { id }, { enabled: open });
  return (
    <details className="group" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="flex w-fit cursor-pointer list-none items-center gap-1 rounded font-medium text-muted text-sm hover:text-ink">
        <ChevronRight aria-hidden className="size-4 group-open:rotate-90" />
        {t("examples.show")}
      </summary>
      <ProblemNote problem={problem} />
      {loading && <Loading className="py-6" />}
      {data?.items.length === 0 && <p className="mt-2 text-muted text-sm">{t("examples.none")}</p>}
      <ul className="mt-3 max-h-[28rem] divide-y overflow-y-auto rounded-lg border text-sm empty:hidden">
        {data?.items.map(({ conversationId, subject, question, sent, drafted }) => {
          const verdict = rewritten ? "rewritten" : drafted === sent ? "same" : "sent";
          return (
            <li key={conversationId} className="grid gap-x-6 gap-y-3 p-3.5 md:grid-cols-[2fr_3fr]">
              <div className="wrap-anywhere min-w-0">
                <Link href={inAllMailUrl(conversationId)} className="link font-medium">
                  {subject || t("noSubject")}
                </Link>
                <p className="mt-1 whitespace-pre-wrap text-muted">{question.replace(/\n\s*\n/g, "\n")}</p>
              </div>
              <div className="min-w-0">
                <p className="mb-1 text-muted text-xs">{t(`examples.${verdict}`)}</p>
                <TextDiff before={(rewritten && drafted) || sent} after={sent} />
              </div>
            </li>
          );
        })}
      </ul>
    </details>
  );
}
