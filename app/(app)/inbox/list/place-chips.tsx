import { useFormat } from "@/app/_i18n/index.ts";
import { Button, cn } from "@/app/_ui/index.ts";
import { useMessages as useShellMessages } from "../../_shell/messages.ts";
import { LISTS, useOpenInbox, useStatus } from "../../_shell/views.ts";
import type { Address } from "../address.ts";
import { useMessages } from "./messages.ts";
import { useSavedViews } from "./saved-views.ts";

/** Where the sidebar is hidden, the places are one tap away here. */
export function PlaceChips({ shown }: { shown: Address }) {
  const views = useSavedViews(shown);
  const current = views.some((view) => view.current) ? undefined : shown.place;
  const t = useMessages();
  const names = useShellMessages();
  const format = useFormat();
  const openInbox = useOpenInbox();
  const { counts } = useStatus();
  return (
    <nav aria-label={t("places")} className="flex shrink-0 gap-1 overflow-x-auto p-2 [scrollbar-width:none] lg:hidden">
      {LISTS.map((place) => (
        <Button
          key={place}
          variant="ghost"
          aria-current={place === current ? "page" : undefined}
          onClick={() => openInbox({ place })}
          className="aria-[current]:bg-ink/7 aria-[current]:text-ink"
        >
          {names(`view.${place}`)}
          {Boolean(counts[place]) && (
            <span className={cn("font-normal tabular-nums", place === "problem" && "text-danger")}>
              {format.number(counts[place] ?? 0)}
            </span>
          )}
        </Button>
      ))}
      {views.map(({ id, name, address, current }) => (
        <Button
          key={id}
          variant="ghost"
          aria-current={current ? "page" : undefined}
          onClick={() => openInbox(address)}
          className="aria-[current]:bg-ink/7 aria-[current]:text-ink"
        >
          {name}
        </Button>
      ))}
    </nav>
  );
}
