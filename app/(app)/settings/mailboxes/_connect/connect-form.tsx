import { useState } from "react";
import { useAction } from "@/app/_client/index.ts";
import { Button, Field, HelpLink, Input, ProblemNote, submitsTo } from "@/app/_ui/index.ts";
import { AccountForm } from "./account-form.tsx";
import { useMessages } from "./messages.ts";

/** Asks for the address first, since it tells what else to ask for. */
export function ConnectForm({ onConnected }: { onConnected(id: string): void }) {
  const t = useMessages();
  const [address, setAddress] = useState("");
  const suggest = useAction("suggestMailServers", { inline: true, refresh: false });

  return (
    <div className="flex flex-col gap-4">
      <form {...submitsTo(() => suggest.run({ address }))} className="flex flex-col gap-4">
        <Field label={t("email")} hint={t("addressHint")}>
          <Input
            name="address"
            type="email"
            required
            autoFocus
            autoComplete="email"
            value={address}
            onValue={(value) => {
              setAddress(value);
              suggest.reset();
            }}
          />
        </Field>
        <ProblemNote problem={suggest.problem} />
        {!suggest.data && (
          <Button type="submit" variant="primary" size="lg" pending={suggest.pending}>
            {t("continue")}
          </Button>
        )}
      </form>
      {suggest.data && <AccountForm address={address.trim()} suggested={suggest.data} onConnected={onConnected} />}
      {/* In a tab of its own, so that what is typed here stays. */}
      <HelpLink help="guide/1-start" target="_blank" className="self-center">
        {t("guide")}
      </HelpLink>
    </div>
  );
}
