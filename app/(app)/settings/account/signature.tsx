"use client";

import { useState } from "react";
import { useAction, useOperation } from "@/app/_client/index.ts";
import { Button, Card, submitsTo, Textarea, toast } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

export function Signature() {
  const t = useMessages();
  const stored = useOperation("getSignature", {}).data?.signature ?? "";
  const set = useAction("setSignature");
  const [typed, type] = useState<string>();
  const signature = typed ?? stored;
  const save = async () => void ((await set.run({ signature })) && toast.success(t("saved")));
  return (
    <Card title={t("signature")} description={t("signatureHelp")}>
      <form {...submitsTo(save)} className="flex max-w-md flex-col items-start gap-2">
        <Textarea
          name="signature"
          aria-label={t("signature")}
          rows={3}
          maxLength={2000}
          value={signature}
          onValue={type}
        />
        <Button type="submit" pending={set.pending} disabled={signature.trim() === stored}>
          {t("saveSignature")}
        </Button>
      </form>
    </Card>
  );
}
