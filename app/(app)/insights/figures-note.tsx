import { ChartColumn } from "lucide-react";
import { Button, EmptyState, Note } from "@/app/_ui/index.ts";
import { useMessages } from "./_overview/messages.ts";
import { useMailboxes, type View } from "./view-choice.tsx";

/** Says when figures are the sample's, and offers those where there are no others. */
export function FiguresNote({ view, empty, onChange }: { view: View; empty: boolean; onChange(view: View): void }) {
  const t = useMessages();
  const sample = useMailboxes().find((mailbox) => mailbox.sample);
  return (
    <>
      {sample && view.mailboxId === sample.id && <Note tone="accent">{t("sample")}</Note>}
      {empty && (
        <EmptyState icon={ChartColumn} help="reference/insights" title={t("empty.title")} description={t("empty.body")}>
          {sample && view.mailboxId !== sample.id && (
            <Button onClick={() => onChange({ ...view, mailboxId: sample.id })}>{t("empty.sample")}</Button>
          )}
        </EmptyState>
      )}
    </>
  );
}
