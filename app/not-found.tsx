"use client";

import { MapPinOff } from "lucide-react";
import { EmptyState, LinkButton, Standalone } from "./_ui/index.ts";
import { useMessages } from "./_ui/messages.ts";

export default function NotFound() {
  const t = useMessages();
  return (
    <Standalone>
      <EmptyState icon={MapPinOff} title={t("missing.title")} description={t("missing.text")}>
        <LinkButton href="/" variant="primary">
          {t("toInbox")}
        </LinkButton>
      </EmptyState>
    </Standalone>
  );
}
