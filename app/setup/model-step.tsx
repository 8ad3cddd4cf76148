"use client";

import { useMessages } from "@/app/_i18n/index.ts";
import { Button } from "@/app/_ui/index.ts";
import { messages } from "./messages.ts";

export function ModelStep({ onDone }: { onDone(): void }) {
  const t = useMessages(messages);
  return (
    <Button size="lg" onClick={onDone}>
      {t("model.skip")}
    </Button>
  );
}
