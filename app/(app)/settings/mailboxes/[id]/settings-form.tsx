import { useEffect, useState } from "react";
import type { MailboxSettings } from "#core/mailboxes/schema.ts";
import { type OutputOf, useAction } from "@/app/_client/index.ts";
import { Button, Card, Field, ProblemNote, submitsTo, Textarea, toast } from "@/app/_ui/index.ts";
import { useMessages } from "../messages.ts";
import { SenderNameField } from "../shared-fields.tsx";
import { BesideCard, LimitsCard } from "./cards.tsx";
import { HoursCard } from "./hours-card.tsx";
import { TargetsCard } from "./targets-card.tsx";
import { VerifiedCard } from "./verified-card.tsx";

const ADDRESS_LISTS = ["aliases", "groups", "forms"] as const;

/** Saves only what was changed here, so that it never undoes a colleague's change to something else. */
export function SettingsForm({ mailbox }: { mailbox: OutputOf<"getMailbox"> }) {
  const t = useMessages();
  const [changes, setChanges] = useState<Partial<MailboxSettings>>({});
  const update = useAction("updateMailbox", { inline: true });
  const settings = { ...mailbox.settings, ...changes };
  const fields = { settings, change: (more: Partial<MailboxSettings>) => setChanges({ ...changes, ...more }) };

  function discard() {
    setChanges({});
    update.reset();
  }

  async function save() {
    const lists = ADDRESS_LISTS.filter((name) => changes[name]).map((name) => [
      name,
      settings[name].flatMap(addressesIn),
    ]);
    if (!(await update.run({ id: mailbox.id, settings: { ...changes, ...Object.fromEntries(lists) } }))) return;
    setChanges({});
    toast.success(t("saved"));
  }

  // The bar appears over the foot of the window, where the field that is being changed may be.
  const changed = Object.keys(changes).length > 0;
  useEffect(() => {
    if (changed) document.activeElement?.scrollIntoView({ block: "nearest" });
  }, [changed]);

  return (
    <form {...submitsTo(save)} className="flex flex-col gap-6 **:scroll-mb-24">
      <Card title={t("replies.title")}>
        <div className="flex flex-col gap-4">
          <SenderNameField {...fields} />
          <Field label={t("replies.signature")}>
            <Textarea
              name="signature"
              rows={3}
              maxLength={5000}
              value={settings.signature}
              onValue={(signature) => fields.change({ signature })}
            />
          </Field>
          <Field label={t("replies.style")} hint={t("replies.styleHint")}>
            <Textarea
              name="style"
              rows={3}
              maxLength={2000}
              value={settings.style ?? ""}
              onValue={(style) => fields.change({ style })}
            />
          </Field>
        </div>
      </Card>
      <BesideCard {...fields} mailbox={mailbox} />
      <Card title={t("addresses.title")} description={t("addresses.description")}>
        <div className="flex flex-col gap-4">
          {ADDRESS_LISTS.map((name) => (
            <Field key={name} label={t(`addresses.${name}`)} hint={t(`addresses.${name}Hint`)}>
              <Textarea
                name={name}
                rows={2}
                spellCheck={false}
                autoCapitalize="none"
                value={settings[name].join("\n")}
                onValue={(value) => fields.change({ [name]: value.split("\n") })}
              />
            </Field>
          ))}
        </div>
      </Card>
      <VerifiedCard {...fields} mailbox={mailbox} />
      <HoursCard {...fields} />
      <TargetsCard {...fields} />
      <LimitsCard {...fields} mailbox={mailbox} />
      {changed && (
        <div className="sticky bottom-4 z-10 flex flex-col gap-2 rounded-xl border bg-raised p-2 shadow-float">
          <ProblemNote problem={update.problem} />
          <div className="flex items-center gap-2">
            <p className="grow pl-2 text-muted text-sm">{t("unsaved")}</p>
            <Button variant="ghost" onClick={discard}>
              {t("discard")}
            </Button>
            <Button type="submit" variant="primary" pending={update.pending}>
              {t("save")}
            </Button>
          </div>
        </div>
      )}
    </form>
  );
}

/** People also paste lists with commas, and addresses with names. */
function addressesIn(line: string): string[] {
  return line.match(/[^\s,;<>"]+@[^\s,;<>"]+/g) ?? (line.trim() ? [line] : []);
}
