import type { Metadata, Viewport } from "next";
import { cookies, headers } from "next/headers";
import type { ReactNode } from "react";
import { Document } from "./_client/preferences.tsx";
import { chooseLocale } from "./_i18n/locale.ts";
import "./globals.css";

export const metadata: Metadata = { title: "Sortroom", robots: { index: false } };

export const viewport: Viewport = { interactiveWidget: "resizes-content" };

export default async function RootLayout({ children }: { children: ReactNode }) {
  const [saved, request] = await Promise.all([cookies(), headers()]);
  const locale = chooseLocale(saved.get("locale")?.value, request.get("accept-language") ?? "");
  const theme = saved.get("theme")?.value;
  return (
    <Document initial={{ locale, theme: theme === "light" || theme === "dark" ? theme : "system" }}>
      {children}
    </Document>
  );
}
