import type { OutputOf } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { toast } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

/** Says what an imported file was not: published, or complete. */
export function useImportNotes(): (imported: OutputOf<"importFlow">) => void {
  const t = useMessages();
  const format = useFormat();
  return ({ unpublished, missingAttachments }) => {
    const names = format.list([...new Set(missingAttachments.map(({ name }) => name))]);
    const [title, description] = [unpublished && t("wasUnpublished"), names && t("missing", { names })].filter(Boolean);
    if (title) toast.warning(title, { description, duration: 15_000 });
  };
}
