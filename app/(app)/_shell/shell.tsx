"use client";

import { Menu as MenuIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMessages } from "@/app/_i18n/index.ts";
import { buttonClass, Dialog, IconButton, Logo } from "@/app/_ui/index.ts";
import { messages } from "./messages.ts";
import { Navigation } from "./navigation.tsx";

/** A screen gets a box of fixed height that scrolls, so one that wants panes of its own can use `h-full`. */
export function Shell({ children }: { children: ReactNode }) {
  const t = useMessages(messages);
  const [menuOpen, setMenuOpen] = useState(false);
  return (
    <div className="flex h-dvh max-lg:flex-col">
      <a href="#content" className={buttonClass({}, "fixed top-2 left-2 z-50 not-focus:-translate-y-20")}>
        {t("skip")}
      </a>
      <div className="flex w-56 shrink-0 flex-col max-lg:hidden">
        <Navigation />
      </div>
      <header className="flex h-12 shrink-0 items-center gap-1 border-b px-2 lg:hidden">
        <IconButton icon={MenuIcon} label={t("menu")} onClick={() => setMenuOpen(true)} />
        <Logo className="grow" />
      </header>
      <Dialog bare size="sm" title={t("menu")} open={menuOpen} onOpenChange={setMenuOpen}>
        <Navigation onLeave={() => setMenuOpen(false)} />
      </Dialog>
      <div className="flex min-h-0 min-w-0 grow flex-col overflow-hidden bg-surface lg:my-2 lg:mr-2 lg:rounded-xl lg:border lg:shadow-card">
        <main id="content" tabIndex={-1} className="relative min-h-0 grow basis-0 overflow-y-auto outline-none">
          {children}
        </main>
      </div>
    </div>
  );
}
