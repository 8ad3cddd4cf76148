import { useOperation } from "@/app/_client/index.ts";
import { Options, Select } from "@/app/_ui/index.ts";
import { useMessages } from "./_overview/messages.ts";

const PERIODS = [7, 30, 90, 365];

/** The period and the mailbox that figures are about. */
export interface View {
  days: number;
  mailboxId?: string;
}

export const useMailboxes = () => useOperation("listMailboxes", {}, { live: ["mailboxes"] }).data?.items ?? [];

/** `behind` says that the newest mail is still being counted. */
export function ViewChoice({ view, behind, onChange }: { view: View; behind: boolean; onChange(view: View): void }) {
  const t = useMessages();
  const boxes = useMailboxes();
  return (
    <>
      <Select
        aria-label={t("period")}
        className="w-44"
        value={view.days}
        onValue={(value) => onChange({ ...view, days: Number(value) })}
      >
        <Options of={PERIODS} label={(days) => t("lastDays", { days })} />
      </Select>
      {(boxes.length > 1 || boxes.some(({ sample }) => sample)) && (
        <Select
          aria-label={t("mailbox")}
          className="w-52"
          value={view.mailboxId ?? ""}
          onValue={(value) => onChange({ ...view, mailboxId: value || undefined })}
        >
          <option value="">{t("allMailboxes")}</option>
          {boxes.map(({ id, address, sample }) => (
            <option key={id} value={id}>
              {sample ? t("sampleMailbox") : address}
            </option>
          ))}
        </Select>
      )}
      <p role="status" className="grow text-muted text-xs">
        {behind && t("counting")}
      </p>
    </>
  );
}
