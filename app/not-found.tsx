"use client";

import { MapPinOff } from "lucide-react";
import { useMessages } from "./_i18n/index.ts";
import { EmptyState, LinkButton, Standalone } from "./_ui/index.ts";
import { messages } from "./_ui/messages.ts";

export default function NotFound() {
  const t = useMessages(messages);
  return (
    <Standalone>
      <EmptyState icon={MapPinOff} title={t("missing.title")} description={t("missing.text")}>
        <LinkButton href="/" variant="primary">
          {t("missing.action")}
        </LinkButton>
      </EmptyState>
    </Standalone>
  );
}
