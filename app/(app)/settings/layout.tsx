"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Page } from "@/app/_ui/index.ts";
import { useMessages } from "../_shell/messages.ts";
import { NavLink } from "../_shell/nav-link.tsx";
import { useScreens } from "../_shell/screens.ts";

export default function SettingsLayout({ children }: { children: ReactNode }) {
  const t = useMessages();
  const path = usePathname();
  return (
    <div className="flex min-h-full max-md:flex-col">
      <div className="shrink-0 max-md:border-b md:w-52 md:border-r">
        <nav aria-label={t("settings")} className="sticky top-0 flex gap-px overflow-x-auto p-2 md:flex-col">
          <p className="flex h-9 items-center px-2 font-semibold max-md:hidden">{t("settings")}</p>
          {useScreens().settings.map(({ href, icon, label }) => (
            <NavLink
              key={href}
              href={href}
              icon={icon}
              current={path.startsWith(href)}
              ref={path.startsWith(href) ? reveal : undefined}
            >
              {label}
            </NavLink>
          ))}
        </nav>
      </div>
      <Page className="min-w-0">{children}</Page>
    </div>
  );
}

function reveal(link: HTMLElement | null) {
  link?.scrollIntoView({ block: "nearest", inline: "center" });
}
