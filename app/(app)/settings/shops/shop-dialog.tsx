import { useState } from "react";
import { VENDOR_NAMES, VENDORS } from "#features/shops/vendors/index.ts";
import { type OutputOf, useAction } from "@/app/_client/index.ts";
import { Field, FormDialog, Input, Options, Select } from "@/app/_ui/index.ts";
import { useMailboxChoice } from "../../_sharing/mailbox-choice.tsx";
import { useMessages } from "./messages.ts";

export type Shop = OutputOf<"listShops">["items"][number];

const EXAMPLES = { shopify: "your-store.myshopify.com", woocommerce: "www.shop.example", shoptet: undefined };

interface ShopDialogProps {
  earlier: Shop | undefined;
  onSaved(shop: { name: string }): void;
  close(): void;
}

export function ShopDialog({ earlier, onSaved, close }: ShopDialogProps) {
  const t = useMessages();
  const [vendor, setVendor] = useState(earlier?.vendor ?? "shopify");
  const [ownName, setOwnName] = useState(earlier?.name);
  const save = useAction("connectShop", { inline: true });
  const { field, mailboxIds } = useMailboxChoice(earlier);
  const { title, url: usualUrl } = VENDORS[vendor];
  const name = ownName ?? title;

  async function submit(form: FormData) {
    const [url, keyId, key = ""] = ["url", "keyId", "key"].map((part) => form.get(part)?.toString());
    const saved = await save.run({ name, vendor, url, keyId, key, mailboxIds, replace: Boolean(earlier) });
    if (!saved) return;
    onSaved({ name: saved.name });
    close();
  }

  return (
    <FormDialog
      onOpenChange={close}
      size="sm"
      title={earlier ? t("editOne", { name }) : t("connect")}
      onSubmit={submit}
      action={earlier ? t("save") : t("submit")}
      submission={save}
    >
      <Field label={t("kind")} hint={t(`${vendor}.help`)}>
        <Select value={vendor} onChange={({ target }) => setVendor(VENDOR_NAMES[target.selectedIndex] ?? vendor)}>
          <Options of={VENDOR_NAMES} label={(one) => VENDORS[one].title} />
        </Select>
      </Field>
      <Field key={`${vendor} url`} label={t(`${vendor}.url`)}>
        <Input
          name="url"
          required
          inputMode="url"
          autoCapitalize="off"
          placeholder={EXAMPLES[vendor]}
          defaultValue={vendor === earlier?.vendor ? earlier.url : usualUrl}
        />
      </Field>
      {vendor !== "shoptet" && (
        <Field key={`${vendor} id`} label={t(`${vendor}.keyId`)} hint={vendor === "shopify" && t("shopify.keyIdHint")}>
          <Input name="keyId" required={vendor !== "shopify"} autoCapitalize="off" autoComplete="off" />
        </Field>
      )}
      <Field key={`${vendor} key`} label={t(`${vendor}.key`)}>
        <Input name="key" type="password" required autoComplete="new-password" />
      </Field>
      {!earlier && (
        <Field label={t("name")}>
          <Input name="name" required maxLength={100} value={name} onValue={setOwnName} />
        </Field>
      )}
      {field}
    </FormDialog>
  );
}
