"use client";

import { Menu as MenuIcon, Search } from "lucide-react";
import { usePathname } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useHotkeys } from "@/app/_client/index.ts";
import { buttonClass, Dialog, IconButton, Logo } from "@/app/_ui/index.ts";
import { PrefetchInbox } from "../inbox/prefetch.tsx";
import { Banners } from "./banners.tsx";
import { useMessages } from "./messages.ts";
import { Navigation, type Overlay } from "./navigation.tsx";
import { Palette } from "./palette.tsx";
import { KEYS, Shortcuts } from "./shortcuts.tsx";
import { keyOfList, LISTS, useOpenInbox } from "./views.ts";

/** A screen gets a box of fixed height that scrolls, so one that wants panes of its own can use `h-full`. */
export function Shell({ children }: { children: ReactNode }) {
  const t = useMessages();
  const openInbox = useOpenInbox();
  const inInbox = usePathname() === "/inbox";
  const [overlay, show] = useState<Overlay>();
  const hide = () => show(undefined);
  useHotkeys({
    [KEYS.palette]: () => show("palette"),
    "?": () => show("keys"),
    ...Object.fromEntries(LISTS.map((place) => [keyOfList(place), inInbox && (() => openInbox({ place }))])),
  });
  return (
    <div className="group/shell flex h-dvh max-lg:flex-col">
      <a href="#content" className={buttonClass({}, "fixed top-2 left-2 z-50 not-focus:-translate-y-20")}>
        {t("skip")}
      </a>
      <div className="flex w-56 shrink-0 flex-col max-lg:hidden">
        <Navigation show={show} />
      </div>
      <header className="flex h-12 shrink-0 items-center gap-1 border-b px-2 max-md:group-has-data-whole-screen/shell:hidden lg:hidden">
        <IconButton icon={MenuIcon} label={t("menu")} onClick={() => show("menu")} />
        <Logo className="grow" />
        <IconButton icon={Search} label={t("palette.open")} onClick={() => show("palette")} />
      </header>
      <div className="flex min-h-0 min-w-0 grow flex-col overflow-hidden bg-surface lg:my-2 lg:mr-2 lg:rounded-xl lg:border lg:shadow-card">
        <Banners />
        <main id="content" tabIndex={-1} className="relative min-h-0 grow basis-0 overflow-y-auto outline-none">
          {children}
        </main>
      </div>
      {overlay === "menu" && (
        <Dialog bare size="sm" title={t("menu")} onOpenChange={hide}>
          <Navigation show={show} />
        </Dialog>
      )}
      {overlay === "palette" && <Palette onClose={hide} onShowKeys={() => show("keys")} />}
      {!inInbox && <PrefetchInbox />}
      {overlay === "keys" && <Shortcuts onClose={hide} />}
    </div>
  );
}
