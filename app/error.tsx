"use client";

import { CircleAlert } from "lucide-react";
import { Button, EmptyState } from "./_ui/index.ts";
import { useMessages } from "./_ui/messages.ts";

export default function Fault() {
  const t = useMessages();
  return (
    <EmptyState icon={CircleAlert} title={t("fault.title")} description={t("fault.text")} className="min-h-[70dvh]">
      <Button variant="primary" onClick={() => location.reload()}>
        {t("retry")}
      </Button>
    </EmptyState>
  );
}
