import { useState } from "react";
import type { Shared } from "#platform/base/sharing.ts";
import { useAction, useViewer } from "@/app/_client/index.ts";
import { MailboxesDialog, ServedMailboxes } from "./mailbox-choice.tsx";

interface SharingProps {
  thing: Shared & { id?: string; name: string };
  operation: "shareTable" | "shareSecret" | "shareToolServer";
}

/** The mailboxes of a table, a secret or a tool server, which a click changes. */
export function Sharing({ thing, operation }: SharingProps) {
  const { id = "", name } = thing;
  const [open, setOpen] = useState(false);
  const share = useAction(operation, { inline: true });
  const mayChange = useViewer().can("publish");
  function close() {
    setOpen(false);
    share.reset();
  }
  return (
    <>
      <ServedMailboxes thing={thing} onChange={mayChange ? () => setOpen(true) : undefined} />
      {open && (
        <MailboxesDialog
          name={name}
          earlier={thing}
          action={share}
          save={(mailboxIds) => share.run({ id, name, mailboxIds })}
          close={close}
        />
      )}
    </>
  );
}
