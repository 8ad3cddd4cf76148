"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { IntlProvider } from "next-intl";
import { createContext, type ReactNode, startTransition, useContext, useEffect, useMemo, useState } from "react";
import { isSortroomError } from "#platform/base/errors.ts";
import type { Locale } from "#platform/base/languages.ts";
import { useCatalogue } from "../_i18n/catalogue.ts";
import { regionalForm } from "../_i18n/locale.ts";
import { Toaster } from "../_ui/toast.tsx";
import { useHydrated } from "./hydrated.ts";

type Theme = "system" | "light" | "dark";

export interface Preferences {
  locale: Locale;
  theme: Theme;
}

const PreferencesContext = createContext<(Preferences & { choose(change: Partial<Preferences>): void }) | null>(null);

/** The document and all that every page shares: language, theme, the query cache and toasts. */
export function Document({
  initial,
  languages,
  children,
}: {
  initial: Preferences;
  languages: string[];
  children: ReactNode;
}) {
  const [preferences, setPreferences] = useState(initial);
  const catalogue = useCatalogue(preferences.locale);
  const [queries] = useState(createQueryClient);
  const [timeZone] = useState(() => Intl.DateTimeFormat().resolvedOptions().timeZone);
  const shared = useMemo(
    () => ({
      ...preferences,
      choose(change: Partial<Preferences>) {
        for (const [name, value] of Object.entries(change)) {
          // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP.
          document.cookie = `${name}=${value}; path=/; max-age=31536000; samesite=lax`;
        }
        // The page stays as it is until another language has arrived.
        startTransition(() => setPreferences((before) => ({ ...before, ...change })));
      },
    }),
    [preferences],
  );
  return (
    <html lang={preferences.locale} data-theme={preferences.theme}>
      <body>
        <PreferencesContext value={shared}>
          <IntlProvider locale={regionalForm(preferences.locale, languages)} messages={catalogue} timeZone={timeZone}>
            <QueryClientProvider client={queries}>
              <InertUntilHydrated>{children}</InertUntilHydrated>
              <Toaster />
            </QueryClientProvider>
          </IntlProvider>
        </PreferencesContext>
      </body>
    </html>
  );
}

/** The server's HTML shows before its scripts have loaded. It takes no input until then, since that would be lost. */
function InertUntilHydrated({ children }: { children: ReactNode }) {
  const waiting = !useHydrated() || undefined;
  useEffect(() => {
    if (!waiting) document.querySelector<HTMLElement>("[autofocus]")?.focus();
  }, [waiting]);
  return (
    <div inert={waiting} aria-disabled={waiting}>
      {children}
    </div>
  );
}

export function usePreferences() {
  const preferences = useContext(PreferencesContext);
  if (!preferences) throw new Error("usePreferences needs the Document above it.");
  return preferences;
}

function createQueryClient(): QueryClient {
  const retry = (failures: number, error: Error) =>
    failures < 1 && isSortroomError(error) && error.kind === "unavailable";
  // The server may be this very machine, so being offline is no reason to hold a call.
  return new QueryClient({
    defaultOptions: {
      queries: { retry, networkMode: "always", refetchOnWindowFocus: false },
      mutations: { networkMode: "always" },
    },
  });
}
