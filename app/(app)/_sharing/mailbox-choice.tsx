import { Inbox } from "lucide-react";
import { useState } from "react";
import type { Problem } from "#platform/base/errors.ts";
import { EVERY_MAILBOX, type Shared, servesAny } from "#platform/base/sharing.ts";
import { useOperation } from "@/app/_client/index.ts";
import { Checkbox, cn, FormDialog, toggled } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

/** The viewer's mailboxes, and those that the thing serves. With one mailbox that it serves, there is nothing to choose. */
export function useSharing(thing?: Shared) {
  const all = useOperation("listMailboxes", {}, { staleTime: 10_000 }).data?.items ?? [];
  const real = all.filter(({ sample }) => !sample);
  const served = thing ? all.filter(({ id }) => servesAny(thing, [id])) : real.length === 1 ? real : [];
  return { all, served, hasChoice: all.length > 1 || (thing !== undefined && served.length < all.length) };
}

/** A form's "which mailboxes" control, and the `mailboxIds` to send. Both are undefined while there is no choice. */
export function useMailboxChoice(earlier?: Shared) {
  const t = useMessages();
  const { all, served, hasChoice } = useSharing(earlier);
  const [picked, setPicked] = useState<string[]>();
  if (!hasChoice) return {};
  const present = served.map(({ id }) => id);
  const chosen = picked ?? (earlier?.mailboxIds?.includes(EVERY_MAILBOX) ? [EVERY_MAILBOX] : present);
  const toAll = chosen.includes(EVERY_MAILBOX);
  const toggle = (id: string) => setPicked(toggled(chosen, id));
  const field = (
    <fieldset className="min-w-0">
      <legend className="font-medium text-sm">{t("mailboxes")}</legend>
      <p className="mt-0.5 mb-2.5 text-muted text-xs">{t("help")}</p>
      <div className="wrap-anywhere flex flex-col gap-2">
        {all.map(({ id, address }, at) => (
          <Checkbox
            key={id}
            ref={(box) => box?.setCustomValidity(at === 0 && chosen.length === 0 ? t("required") : "")}
            label={address}
            checked={toAll || chosen.includes(id)}
            disabled={toAll}
            onChange={() => toggle(id)}
          />
        ))}
        <Checkbox label={t("every")} checked={toAll} onChange={() => toggle(EVERY_MAILBOX)} />
      </div>
    </fieldset>
  );
  return { field, mailboxIds: chosen };
}

interface MailboxesDialogProps {
  name: string;
  earlier?: Shared;
  action?: { pending: boolean; problem: Problem | undefined };
  /** Resolves to undefined on failure, which keeps the dialog open. */
  save(mailboxIds: string[]): unknown;
  close(): void;
}

export function MailboxesDialog({ name, earlier, action, save, close }: MailboxesDialogProps) {
  const t = useMessages();
  const { field, mailboxIds = [] } = useMailboxChoice(earlier);
  return (
    <FormDialog
      size="sm"
      onOpenChange={close}
      title={t("title", { name })}
      onSubmit={async () => (await save(mailboxIds)) && close()}
      action={t("save")}
      submission={action}
    >
      {field}
    </FormDialog>
  );
}

/** Says which mailboxes a thing serves, wherever that is not plain. With `onChange` it is a button. */
export function ServedMailboxes({ thing, onChange }: { thing: Shared; onChange?: (() => void) | undefined }) {
  const t = useMessages();
  const { served, hasChoice } = useSharing(thing);
  if (!hasChoice) return null;
  const names = served.map(({ address }) => address).join(", ") || t("none");
  const look = cn(
    "wrap-anywhere mt-1 flex items-start gap-1.5 text-left text-xs",
    served.length > 0 ? "text-muted" : "text-warning",
  );
  const content = (
    <>
      <Inbox aria-hidden className="mt-px size-3.5 shrink-0" />
      {thing.mailboxIds?.includes(EVERY_MAILBOX) ? t("allMailboxes") : names}
    </>
  );
  if (!onChange) return <span className={look}>{content}</span>;
  return (
    <button
      type="button"
      title={t("change")}
      className={cn(look, "underline underline-offset-2 hover:text-ink")}
      onClick={onChange}
    >
      {content}
    </button>
  );
}
