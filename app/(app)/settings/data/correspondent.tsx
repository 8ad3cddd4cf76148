import { Download, Trash2 } from "lucide-react";
import { useState } from "react";
import { isMailbox } from "#engine/mail/address.ts";
import { download, type OutputOf, useAction } from "@/app/_client/index.ts";
import { Button, Card, ConfirmDialog, Field, Input, useProblemToast } from "@/app/_ui/index.ts";
import { Erased } from "./erased.tsx";
import { useMessages } from "./messages.ts";

export function Correspondent() {
  const t = useMessages();
  const showProblem = useProblemToast();
  const erase = useAction("eraseCorrespondent");
  const [typed, setTyped] = useState("");
  const [confirming, setConfirming] = useState(false);
  const [erased, setErased] = useState<OutputOf<"eraseCorrespondent">>();
  const address = typed.trim().toLowerCase();

  const save = () => download("exportCorrespondent", { address }, `${address}.json`).catch(showProblem);

  async function confirm() {
    const result = await erase.run({ address });
    setConfirming(false);
    setErased(result);
    if (result) setTyped("");
  }

  return (
    <Card title={t("person.title")} description={t("person.help")}>
      <div className="flex flex-wrap items-end gap-2">
        <div className="grow basis-64">
          <Field label={t("email")}>
            <Input name="address" type="email" autoComplete="off" value={typed} onValue={setTyped} />
          </Field>
        </div>
        <Button icon={Download} disabled={!isMailbox(address)} onClick={save}>
          {t("person.export")}
        </Button>
        <Button variant="danger" icon={Trash2} disabled={!isMailbox(address)} onClick={() => setConfirming(true)}>
          {t("person.erase")}
        </Button>
      </div>
      {erased && <Erased {...erased} />}
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title={t("person.confirm", { address })}
        description={t("person.warning")}
        action={t("person.erase")}
        pending={erase.pending}
        onConfirm={confirm}
      />
    </Card>
  );
}
