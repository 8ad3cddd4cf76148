import { History } from "lucide-react";
import { historyUrl, useViewer } from "@/app/_client/index.ts";
import { LinkButton } from "@/app/_ui/index.ts";
import { useStatus } from "../_shell/views.ts";
import { useImports } from "./imports.ts";
import { useMessages } from "./messages.ts";

/** The mailbox to offer the import for: one that has had none, and the sample only where it is alone. */
export function useNotImported(mailboxId: string | undefined): string | undefined {
  const { mailboxes = [] } = useStatus();
  const imports = useImports();
  if (!useViewer().can("design") || !imports) return undefined;
  return mailboxes
    .filter(({ id, sample }) => (mailboxId ? id === mailboxId : !sample || mailboxes.length === 1))
    .find(({ id }) => !imports.some((one) => one.mailboxId === id && one.status !== "failed"))?.id;
}

export function ImportOffer({ mailboxId, primary }: { mailboxId: string; primary?: boolean }) {
  const t = useMessages();
  return (
    <LinkButton variant={primary ? "primary" : undefined} icon={History} href={historyUrl(mailboxId)}>
      {t("import.title")}
    </LinkButton>
  );
}
