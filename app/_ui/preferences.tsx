"use client";

import { Languages } from "lucide-react";
import { LANGUAGES, LOCALES } from "#platform/base/languages.ts";
import { usePreferences } from "../_client/preferences.tsx";
import { IconButton } from "./button.tsx";
import { Menu, MenuChoice, MenuSeparator } from "./menu.tsx";
import { useMessages } from "./messages.ts";

/** For pages outside the signed-in shell. */
export function PreferencesMenu() {
  const t = useMessages();
  return (
    <Menu trigger={<IconButton icon={Languages} label={t("preferences")} />}>
      <PreferenceChoices />
    </Menu>
  );
}

export function PreferenceChoices() {
  const t = useMessages();
  const { locale, theme, choose } = usePreferences();
  const languages = LOCALES.map((value) => ({ value, label: <span lang={value}>{LANGUAGES[value]}</span> }));
  const themes = (["system", "light", "dark"] as const).map((value) => ({ value, label: t(`theme.${value}`) }));
  return (
    <>
      <MenuChoice label={t("language")} value={locale} options={languages} onChange={(locale) => choose({ locale })} />
      <MenuSeparator />
      <MenuChoice label={t("appearance")} value={theme} options={themes} onChange={(theme) => choose({ theme })} />
    </>
  );
}
