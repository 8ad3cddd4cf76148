"use client";

import { Eye } from "lucide-react";
import { useEffect } from "react";
import { SECOND } from "#platform/base/time.ts";
import { call, useOperation } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import { Badge } from "@/app/_ui/index.ts";
import { useMessages } from "../messages.ts";
import { useLingering } from "./lingering.ts";

const HEARTBEAT = 15 * SECOND;
const tab = Math.random().toString(36).slice(2);
let reported: Promise<unknown> = Promise.resolve();

/** Reports go in order. One that is lost is made good by the next, or expires. */
function report(conversationId: string | null) {
  reported = reported.then(() => call("reportPresence", { tab, conversationId })).catch(() => {});
}

/** Tells colleagues that this conversation is open here, and shows who else has it open. */
export function Presence({ id }: { id: string }) {
  const t = useMessages();
  const format = useFormat();
  const lingering = useLingering();
  const { data: others = [] } = useOperation(
    "listPresent",
    { id },
    { live: ["progress"], enabled: lingering, refetchInterval: HEARTBEAT },
  );
  useEffect(() => {
    if (!lingering) return;
    const beat = () => document.hidden || report(id);
    const timer = setInterval(beat, HEARTBEAT);
    beat();
    return () => {
      clearInterval(timer);
      report(null);
    };
  }, [id, lingering]);

  const names = format.list(others.map(({ name }) => name));
  return (
    <span role="status" className="flex max-w-[45%] shrink-0">
      {others.length > 0 && (
        <Badge tone="warning" className="h-6 shrink overflow-hidden px-2">
          <Eye aria-hidden className="size-3.5 shrink-0" />
          <span className="truncate">{t("present", { names, count: others.length })}</span>
        </Badge>
      )}
    </span>
  );
}
