"use client";

import { ChevronDown } from "lucide-react";
import Link from "next/link";
import type { ManualPage } from "#features/manual/manual.ts";
import type { Locale } from "#platform/base/languages.ts";
import { useLocale } from "@/app/_i18n/index.ts";
import { cn, Note, Page, useTitle } from "@/app/_ui/index.ts";
import { NAV_ROW } from "../../_shell/nav-link.tsx";
import { useMessages } from "./messages.ts";
import "./manual.css";

export function HelpScreen({ pages }: { pages: Record<Locale, ManualPage> }) {
  const t = useMessages();
  const locale = useLocale();
  const page = pages[locale];
  useTitle(page.title);
  return (
    <div className="flex min-h-full max-md:flex-col">
      <details key={page.address} className="group border-b p-2 md:hidden">
        <summary className={NAV_ROW}>
          <span className="grow">{t("contents")}</span>
          <ChevronDown aria-hidden className="size-4 group-open:rotate-180" />
        </summary>
        <Contents page={page} />
      </details>
      <div className="w-60 shrink-0 border-r max-md:hidden">
        <Contents page={page} className="sticky top-0 max-h-[calc(100dvh-1.25rem)] overflow-y-auto p-2" />
      </div>
      <Page className="min-w-0">
        {page.language !== locale && <Note>{t("inEnglish")}</Note>}
        {/* biome-ignore lint/security/noDangerouslySetInnerHtml: Sortroom's own pages, in which HTML is escaped. */}
        <article lang={page.language} className="manual" dangerouslySetInnerHTML={{ __html: page.html }} />
      </Page>
    </div>
  );
}

function Contents({ page, className }: { page: ManualPage; className?: string }) {
  const t = useMessages();
  return (
    <nav aria-label={t("contents")} className={className}>
      {(["guide", "reference"] as const).map((part) => (
        <div key={part} className="flex flex-col gap-px pb-3">
          <p className="flex h-9 items-center px-2 font-semibold">{t(part)}</p>
          {page[part].map(({ address, title }) => (
            <Link
              key={address}
              href={address}
              prefetch={false}
              aria-current={address === page.address ? "page" : undefined}
              className={cn(
                NAV_ROW,
                "h-auto whitespace-normal py-1.5 pointer-coarse:h-auto pointer-coarse:py-2.5",
                address === page.address && "bg-ink/7 text-ink",
              )}
            >
              {title}
            </Link>
          ))}
        </div>
      ))}
    </nav>
  );
}
