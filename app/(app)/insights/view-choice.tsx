import { useOperation } from "@/app/_client/index.ts";
import { Select } from "@/app/_ui/index.ts";
import { useMessages } from "./_overview/messages.ts";

const PERIODS = [7, 30, 90, 365];

/** The period and the mailbox that figures are about. */
export interface View {
  days: number;
  mailboxId?: string;
}

export const useMailboxes = () => useOperation("listMailboxes", {}, { live: ["mailboxes"] }).data?.items ?? [];

export function ViewChoice({ view, onChange }: { view: View; onChange(view: View): void }) {
  const t = useMessages();
  const boxes = useMailboxes();
  return (
    <>
      <Select
        aria-label={t("period")}
        className="w-44"
        value={view.days}
        onChange={({ target }) => onChange({ ...view, days: Number(target.value) })}
      >
        {PERIODS.map((days) => (
          <option key={days} value={days}>
            {t("lastDays", { days })}
          </option>
        ))}
      </Select>
      {(boxes.length > 1 || boxes.some(({ sample }) => sample)) && (
        <Select
          aria-label={t("mailbox")}
          className="w-52"
          value={view.mailboxId ?? ""}
          onChange={({ target }) => onChange({ ...view, mailboxId: target.value || undefined })}
        >
          <option value="">{t("allMailboxes")}</option>
          {boxes.map(({ id, address, sample }) => (
            <option key={id} value={id}>
              {sample ? t("sampleMailbox") : address}
            </option>
          ))}
        </Select>
      )}
    </>
  );
}
