import { History, X } from "lucide-react";
import { usePathname } from "next/navigation";
import { useEffect, useState } from "react";
import { historyUrl } from "@/app/_client/index.ts";
import { IconButton, LinkButton, Note } from "@/app/_ui/index.ts";
import { ImportStatus } from "./import-form.tsx";
import { useImports } from "./imports.ts";
import { useMessages } from "./messages.ts";

/** Follows an import to every page, and tells its end to whoever saw it running. */
export function ImportBanners({ className }: { className: string }) {
  const t = useMessages();
  const imports = useImports();
  const path = usePathname();
  const [followed, follow] = useState<string[]>([]);
  useEffect(() => {
    const running = imports?.flatMap(({ id, status }) => (status === "running" ? id : [])) ?? [];
    follow((before) => (path === "/history" ? running : [...new Set([...before, ...running])]));
  }, [imports, path]);
  if (path === "/history") return null;
  return imports?.map((one) => {
    const running = one.status === "running";
    if (!running && !followed.includes(one.id)) return null;
    const actions = (
      <>
        <LinkButton size="sm" href={historyUrl(one.mailboxId)}>
          {one.status === "done" ? t("continue") : t("import.open")}
        </LinkButton>
        {!running && (
          <IconButton
            size="sm"
            icon={X}
            label={t("close")}
            onClick={() => follow(followed.filter((id) => id !== one.id))}
          />
        )}
      </>
    );
    if (!running) return <ImportStatus key={one.id} latest={one} actions={actions} className={className} />;
    return (
      <Note key={one.id} tone="accent" icon={History} actions={actions} className={`${className} *:first:basis-40`}>
        <ImportStatus latest={one} />
      </Note>
    );
  });
}
