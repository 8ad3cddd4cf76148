"use client";

import { CircleAlert } from "lucide-react";
import { useMessages } from "./_i18n/index.ts";
import { Button, EmptyState } from "./_ui/index.ts";
import { messages } from "./_ui/messages.ts";

export default function Fault() {
  const t = useMessages(messages);
  return (
    <EmptyState icon={CircleAlert} title={t("fault.title")} description={t("fault.text")} className="min-h-[70dvh]">
      <Button variant="primary" onClick={() => location.reload()}>
        {t("fault.action")}
      </Button>
    </EmptyState>
  );
}
