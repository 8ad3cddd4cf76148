"use client";

import { SECOND } from "#platform/base/time.ts";
import { useAction, useHotkeys } from "@/app/_client/index.ts";
import { Button, toast } from "@/app/_ui/index.ts";
import { KEYS } from "../_shell/shortcuts.tsx";
import { useMessages } from "./messages.ts";
import { promisesIn, type Shown, useDayName } from "./promise.ts";

/** Whoever types a reply and sends it at once has moved on before the offer under it could show, so it follows them. */
export async function offerAfterSending(conversationId: string, draftId: string): Promise<void> {
  // If this fails, the list of promises still has the offer.
  const promises = await promisesIn(conversationId, draftId).catch(() => []);
  const offered = promises.find(({ status }) => status === "offered");
  if (!offered) return;
  toast.custom((id) => <Offer promise={offered} onDone={() => toast.dismiss(id)} />, {
    duration: 15 * SECOND,
    // A phone shows one toast at the bottom, which is the undo's.
    position: matchMedia("(min-width: 40rem)").matches ? undefined : "top-center",
  });
}

function Offer({ promise: { draftId: id, words, quote, day }, onDone }: { promise: Shown; onDone(): void }) {
  const t = useMessages();
  const dayName = useDayName();
  const set = useAction("setPromise");
  async function decide(status: "open" | "declined") {
    if (await set.run({ id, words, status })) onDone();
  }
  useHotkeys({ [KEYS.promise]: () => decide("open") });
  return (
    <div className="flex min-w-0 flex-wrap gap-x-1 gap-y-2">
      <q className="wrap-anywhere line-clamp-2 w-full text-muted">{quote}</q>
      <Button size="sm" shortcut={KEYS.promise} onClick={() => decide("open")}>
        {t("offer", { day: dayName(day) })}
      </Button>
      <Button size="sm" variant="ghost" onClick={() => decide("declined")}>
        {t("decline")}
      </Button>
    </div>
  );
}
