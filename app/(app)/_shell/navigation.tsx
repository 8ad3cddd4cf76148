"use client";

import { ChevronsUpDown, Inbox, LogOut, Settings } from "lucide-react";
import { usePathname } from "next/navigation";
import { useViewer } from "@/app/_client/index.ts";
import { useMessages } from "@/app/_i18n/index.ts";
import { Avatar, cn, Logo, Menu, MenuItem, MenuLabel, MenuSeparator, PreferenceChoices } from "@/app/_ui/index.ts";
import { messages } from "./messages.ts";
import { NAV_ROW, NavLink } from "./nav-link.tsx";
import { useScreens } from "./screens.ts";

export function Navigation({ onLeave }: { onLeave?(): void }) {
  const t = useMessages(messages);
  const path = usePathname();
  const { main, settings } = useScreens();
  return (
    <nav aria-label={t("navigation")} className="flex min-h-0 grow flex-col gap-px overflow-y-auto p-2">
      <Logo className="h-11 shrink-0 px-1.5" />
      <NavLink href="/inbox" icon={Inbox} current={path === "/inbox"} onClick={onLeave}>
        {t("inbox")}
      </NavLink>
      {main.map(({ href, icon, label }) => (
        <NavLink key={href} href={href} icon={icon} current={path.startsWith(href)} onClick={onLeave}>
          {label}
        </NavLink>
      ))}
      <div className="min-h-4 grow" />
      <NavLink
        href={settings[0]?.href ?? "/settings"}
        icon={Settings}
        current={path.startsWith("/settings")}
        onClick={onLeave}
      >
        {t("settings")}
      </NavLink>
      <ViewerMenu />
    </nav>
  );
}

function ViewerMenu() {
  const t = useMessages(messages);
  const { name, email } = useViewer();
  const trigger = (
    <button type="button" className={cn(NAV_ROW, "gap-1.5 pl-1")}>
      <Avatar name={name} />
      <span className="grow truncate text-left">{name}</span>
      <ChevronsUpDown aria-hidden className="size-3.5 shrink-0" />
    </button>
  );
  return (
    <Menu trigger={trigger} align="start" side="top">
      <MenuLabel>{email}</MenuLabel>
      <MenuSeparator />
      <PreferenceChoices />
      <MenuSeparator />
      <MenuItem icon={LogOut} onSelect={signOut}>
        {t("signOut")}
      </MenuItem>
    </Menu>
  );
}

async function signOut() {
  await fetch("/api/auth/sign-out", { method: "POST", headers: { "content-type": "application/json" }, body: "{}" });
  location.assign("/sign-in");
}
