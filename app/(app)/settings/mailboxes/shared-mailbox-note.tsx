import { CopyText } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

/** What Microsoft 365 must be told before colleagues' replies reach a shared mailbox's Sent Items. */
export function SharedMailboxNote({ address }: { address: string }) {
  const t = useMessages();
  // PowerShell takes typographic quotes for quotes too.
  const quoted = `'${address.replace(/['‘-‛]/g, "$&$&")}'`;
  const lines = [
    `Set-Mailbox ${quoted}`,
    "-MessageCopyForSentAsEnabled $true",
    "-MessageCopyForSendOnBehalfEnabled $true",
  ];
  return (
    <div className="flex flex-col gap-2 text-sm">
      <p>
        <span className="font-medium">{t("shared.title")}</span> <span className="text-muted">{t("shared.text")}</span>
      </p>
      <CopyText text={lines.join(" `\n  ")} />
    </div>
  );
}
