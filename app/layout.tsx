import type { Metadata, Viewport } from "next";
import { cookies, headers } from "next/headers";
import type { ReactNode } from "react";
import { Document } from "./_client/preferences.tsx";
import { chooseLocale, languagesIn } from "./_i18n/locale.ts";
import "./globals.css";

export const metadata: Metadata = { title: "Sortroom", robots: { index: false } };

export const viewport: Viewport = { interactiveWidget: "resizes-content" };

export default async function RootLayout({ children }: { children: ReactNode }) {
  const [saved, request] = await Promise.all([cookies(), headers()]);
  const languages = languagesIn(request.get("accept-language") ?? "");
  const locale = chooseLocale(saved.get("locale")?.value, languages);
  const theme = saved.get("theme")?.value;
  return (
    <Document
      languages={languages}
      initial={{ locale, theme: theme === "light" || theme === "dark" ? theme : "system" }}
    >
      {children}
    </Document>
  );
}
