"use client";

import { Link2, Unlink } from "lucide-react";
import { Button, IconButton } from "@/app/_ui/index.ts";
import type { Go } from "../address.ts";
import type { Conversation } from "../conversation.ts";
import { Mail } from "./mail.tsx";
import { useMessages } from "./messages.ts";

interface LinkedProps {
  other: Conversation["linked"][number];
  go: Go;
  unlink?(id: string): void;
}

/** Another correspondent's latest mails. They are set apart, since a reply from here neither reaches nor quotes them. */
export function Linked({ other: { id, address, direct, messages: mails }, go, unlink }: LinkedProps) {
  const t = useMessages();
  const latest = mails.findLast(({ direction }) => direction === "in");
  return (
    <section
      aria-label={t("linked")}
      className="flex flex-col gap-3 rounded-lg border border-line-strong border-dashed px-3 py-1.5 has-[article]:pb-3"
    >
      <div className="-mr-1.5 flex items-center gap-2.5 text-muted text-xs">
        <Link2 aria-hidden className="mx-[7px] size-3.5 shrink-0" />
        <p className="wrap-anywhere grow">{t("linkedWith", { address })}</p>
        <Button variant="ghost" size="sm" onClick={() => go({ place: undefined, conversation: id }, "push")}>
          {t("openLinked")}
        </Button>
        {unlink && direct && <IconButton icon={Unlink} size="sm" label={t("unlink")} onClick={() => unlink(id)} />}
      </div>
      {mails.map((mail) => (
        <Mail key={mail.id} mail={mail} unfolded={mail === latest} />
      ))}
    </section>
  );
}
