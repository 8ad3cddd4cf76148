import { Bookmark, ChevronsUpDown, CircleHelp, Keyboard, LogOut, MailPlus, Search, Settings } from "lucide-react";
import { usePathname, useSearchParams } from "next/navigation";
import { inboxUrl, signOut, useAction, useViewer } from "@/app/_client/index.ts";
import { useFormat } from "@/app/_i18n/index.ts";
import {
  Avatar,
  cn,
  Kbd,
  LinkButton,
  Logo,
  Menu,
  MenuItem,
  MenuLabel,
  MenuSeparator,
  PreferenceChoices,
  Switch,
} from "@/app/_ui/index.ts";
import { useSavedViews } from "../inbox/list/saved-views.ts";
import { useMessages } from "./messages.ts";
import { NAV_ROW, NavLink } from "./nav-link.tsx";
import { useScreens } from "./screens.ts";
import { KEYS } from "./shortcuts.tsx";
import { LISTS, useOpenInbox, useStatus, VIEW_ICONS } from "./views.ts";

export type Overlay = "menu" | "palette" | "keys";

/** In one column, a phone would hide Settings and the sending switch below the menu's edge. */
const LINKS = "grid shrink-0 grid-cols-1 gap-px max-sm:grid-cols-2";

export function Navigation({ show }: { show(overlay?: Overlay): void }) {
  const t = useMessages();
  const path = usePathname();
  const { main, settings } = useScreens();
  const leave = () => show();
  return (
    <nav aria-label={t("navigation")} className="flex min-h-0 grow flex-col gap-px overflow-y-auto p-2">
      <div className="flex h-11 shrink-0 items-center justify-between pl-1.5">
        <Logo />
        <NavLink href="/help" icon={CircleHelp} current={path.startsWith("/help")} onClick={leave} className="gap-1.5">
          {t("help")}
        </NavLink>
      </div>
      <button type="button" onClick={() => show("palette")} className={cn(NAV_ROW, "mb-2 max-lg:hidden")}>
        <Search aria-hidden className="size-4 shrink-0" />
        <span className="grow truncate text-left">{t("palette.open")}</span>
        <Kbd aria-hidden keys={KEYS.palette} />
      </button>
      <div className={LINKS}>
        <Places onLeave={leave} />
      </div>
      <hr className="m-2" />
      <div className={LINKS}>
        {main.map(({ href, icon, label }) => (
          <NavLink key={href} href={href} icon={icon} current={path.startsWith(href)} onClick={leave}>
            {label}
          </NavLink>
        ))}
        <NavLink
          href={settings[0]?.href ?? "/settings"}
          icon={Settings}
          current={path.startsWith("/settings")}
          onClick={leave}
        >
          {t("settings")}
        </NavLink>
      </div>
      <div className="min-h-4 grow" />
      <ConnectButton />
      <SendingSwitch />
      <ViewerMenu onShowKeys={() => show("keys")} />
    </nav>
  );
}

function Places({ onLeave }: { onLeave(): void }) {
  const t = useMessages();
  const format = useFormat();
  const openInbox = useOpenInbox();
  const { counts } = useStatus();
  const inInbox = usePathname() === "/inbox";
  const shown = Object.fromEntries(useSearchParams());
  const views = useSavedViews(inInbox ? shown : undefined);
  const current = views.some((view) => view.current) ? undefined : (shown.place ?? "approval");
  const linkTo = (query: Record<string, string>) => ({
    href: inboxUrl(query),
    onClick: onLeave,
    onNavigate(event: { preventDefault(): void }) {
      if (!inInbox) return;
      event.preventDefault();
      openInbox(query);
    },
  });
  const places = LISTS.map((place) => (
    <NavLink
      key={place}
      {...linkTo({ place })}
      prefetch={!inInbox && place === "approval"}
      icon={VIEW_ICONS[place]}
      current={inInbox && place === current}
    >
      <span className="grow truncate">{t(`view.${place}`)}</span>
      {Boolean(counts[place]) && (
        <span
          className={cn(
            "text-xs tabular-nums",
            place === "problem" && "rounded bg-danger-soft px-1.5 text-danger -mr-1.5",
          )}
        >
          {format.number(counts[place] ?? 0)}
        </span>
      )}
    </NavLink>
  ));
  const saved = views.map(({ id, name, address, current }) => (
    <NavLink key={id} {...linkTo(address)} prefetch={false} icon={Bookmark} current={current}>
      <span className="grow truncate">{name}</span>
    </NavLink>
  ));
  return [...places, ...saved];
}

/** The way on from the sample mail. */
function ConnectButton() {
  const t = useMessages();
  const admin = useViewer().can("admin");
  const { mailboxes = [] } = useStatus();
  if (!admin || mailboxes.length === 0 || mailboxes.some(({ sample }) => !sample)) return null;
  return (
    <LinkButton href="/setup" icon={MailPlus} className="mx-1 mb-2">
      {t("connect")}
    </LinkButton>
  );
}

function SendingSwitch() {
  const t = useMessages();
  const { can } = useViewer();
  const { sendingPaused } = useStatus();
  const setPaused = useAction("setSendingPaused");
  return (
    <Switch
      aria-label={t("sending.label")}
      label={sendingPaused ? t("sending.off") : t("sending.on")}
      checked={!sendingPaused}
      disabled={!can("approve")}
      onCheckedChange={(on) => setPaused.run({ paused: !on })}
      className={cn("h-9 shrink-0 items-center px-2", sendingPaused ? "text-warning" : "text-muted")}
    />
  );
}

function ViewerMenu({ onShowKeys }: { onShowKeys(): void }) {
  const t = useMessages();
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
      <MenuItem icon={Keyboard} shortcut="?" onSelect={onShowKeys}>
        {t("keys.title")}
      </MenuItem>
      <MenuItem icon={LogOut} onSelect={signOut}>
        {t("signOut")}
      </MenuItem>
    </Menu>
  );
}
