import { FlaskConical } from "lucide-react";
import { useRouter } from "next/navigation";
import { useAction } from "@/app/_client/index.ts";
import { useLocale } from "@/app/_i18n/index.ts";
import { Button, toast } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

export function TrySampleButton() {
  const t = useMessages();
  const language = useLocale();
  const router = useRouter();
  const add = useAction("addSampleMailbox");
  return (
    <Button
      icon={FlaskConical}
      pending={add.pending}
      onClick={async () => (await add.run({ language })) && router.push("/inbox")}
    >
      {t("trySample")}
    </Button>
  );
}

export function RemoveSampleButton({ id }: { id: string }) {
  const t = useMessages();
  const remove = useAction("removeMailbox");
  return (
    <Button
      size="sm"
      pending={remove.pending}
      onClick={async () => (await remove.run({ id })) && toast.success(t("sampleRemoved"))}
    >
      {t("removeSample")}
    </Button>
  );
}
