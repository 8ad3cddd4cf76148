import { Bookmark, CircleHelp, CirclePause, CirclePlay, Keyboard, Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { offeredCommands } from "@/app/_client/commands.ts";
import { useAction, useViewer } from "@/app/_client/index.ts";
import { type Choice, Picker } from "@/app/_ui/index.ts";
import { useSavedViews } from "../inbox/list/saved-views.ts";
import { useMessages } from "./messages.ts";
import { type Screen, useScreens } from "./screens.ts";
import { keyOfList, LISTS, useOpenInbox, useStatus, VIEW_ICONS } from "./views.ts";

export function Palette({ onClose, onShowKeys }: { onClose(): void; onShowKeys(): void }) {
  const t = useMessages();
  const router = useRouter();
  const openInbox = useOpenInbox();
  const { can } = useViewer();
  const { main, settings } = useScreens();
  const { sendingPaused } = useStatus();
  const views = useSavedViews();
  const setPaused = useAction("setSendingPaused");
  // Taken once, so that a command acts on what was on screen when the palette opened.
  const [here] = useState(offeredCommands);

  const goTo =
    (hint: string) =>
    ({ href, ...screen }: Screen): Choice => ({ ...screen, hint, run: () => router.push(href) });
  const pause: Choice = {
    label: sendingPaused ? t("sending.resume") : t("palette.pause"),
    icon: sendingPaused ? CirclePlay : CirclePause,
    run: () => setPaused.run({ paused: !sendingPaused }),
  };
  const choices: Choice[] = [
    ...here,
    ...LISTS.map((place) => ({
      label: t(`view.${place}`),
      hint: t("inbox"),
      icon: VIEW_ICONS[place],
      shortcut: keyOfList(place),
      run: () => openInbox({ place }),
    })),
    ...views.map(({ name, address }) => ({
      label: name,
      hint: t("inbox"),
      icon: Bookmark,
      run: () => openInbox(address),
    })),
    ...[...main, { href: "/help", label: t("help"), icon: CircleHelp }].map(goTo(t("palette.go"))),
    ...settings.map(goTo(t("settings"))),
    ...(can("approve") ? [pause] : []),
    { label: t("keys.title"), icon: Keyboard, shortcut: "?", run: onShowKeys },
  ];
  const search = (words: string) => ({
    label: t("palette.search", { words }),
    icon: Search,
    run: () => openInbox({ place: "all", q: words }),
  });
  return <Picker title={t("palette.title")} choices={choices} fromWords={search} onClose={onClose} />;
}
