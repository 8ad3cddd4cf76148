import { ChevronRight } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { type OutputOf, useAction } from "@/app/_client/index.ts";
import { Button, Field, Input, ProblemNote, Select, submitsTo } from "@/app/_ui/index.ts";
import { SharedMailboxNote } from "../shared-mailbox-note.tsx";
import { useMessages } from "./messages.ts";
import { OAUTH_NAMES, OAuthFields } from "./oauth-fields.tsx";
import { ServerFields } from "./server-fields.tsx";

type Suggested = OutputOf<"suggestMailServers">;
type Account = NonNullable<OutputOf<"getMailbox">["account"]>;

interface Props {
  address: string;
  suggested: Suggested;
  /** The mailbox whose connection is being changed. */
  existing?: { id: string; account: Account };
  onConnected(id: string): void;
}

export function AccountForm({ address, suggested, existing, onConnected }: Props) {
  const t = useMessages();
  const [choice, setChoice] = useState(() => firstChoice(address, suggested, existing?.account));
  const [serversOpen, setServersOpen] = useState(!choice.provider);
  const connect = useAction("connectMailbox", { inline: true });
  const signIn = useAction("startMailboxSignIn", { inline: true, refresh: false });
  const { provider, imap, smtp } = choice;
  const oauth = choice.byOAuth ? provider?.oauth : undefined;

  const problem = oauth ? signIn.problem : connect.problem;
  const pending = connect.pending || signIn.pending;
  const button = useRef<HTMLButtonElement>(null);

  // Enter in the password field may be pressed far above where the answer shows.
  useEffect(() => {
    if (pending || problem) button.current?.scrollIntoView({ block: "nearest" });
  }, [pending, problem]);

  function chooseProvider(id: string) {
    const preset = suggested.presets.find((one) => one.provider?.id === id);
    setChoice(choiceOf(address, preset ?? { ...suggested, provider: null }));
    setServersOpen(!preset);
    connect.reset();
  }

  async function submit(form: FormData) {
    const typed = (name: string) => String(form.get(name) ?? "");
    const account = {
      id: existing?.id,
      address,
      imap,
      smtp,
      timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    };
    if (oauth) {
      const client = {
        provider: oauth,
        clientId: typed("clientId"),
        clientSecret: typed("clientSecret"),
        tenant: typed("tenant"),
      };
      const started = await signIn.run({ ...account, client });
      if (started) location.assign(started.url);
      return;
    }
    const connected = await connect.run({
      ...account,
      password: typed("password"),
      smtpPassword: typed("smtpPassword"),
    });
    if (connected) onConnected(connected.id);
  }

  return (
    <form
      {...submitsTo(submit)}
      onInvalid={({ target }) => setServersOpen((open) => open || (target as Element).closest("details") !== null)}
      className="flex flex-col gap-4"
    >
      <div className="grid gap-4 sm:auto-cols-fr sm:grid-flow-col">
        <Field label={t("provider")}>
          <Select value={provider?.id ?? ""} onValue={chooseProvider}>
            {suggested.presets.map((preset) => (
              <option key={preset.provider?.id} value={preset.provider?.id}>
                {preset.provider?.name}
              </option>
            ))}
            <option value="">{t("otherProvider")}</option>
          </Select>
        </Field>
        {provider?.oauth && provider.password !== "none" && (
          <Field label={t("method")}>
            <Select
              value={oauth ? "oauth" : "password"}
              onValue={(value) => setChoice({ ...choice, byOAuth: value === "oauth" })}
            >
              <option value="password">{t("appPassword")}</option>
              <option value="oauth">{t("oauth.signIn", { name: OAUTH_NAMES[provider.oauth] })}</option>
            </Select>
          </Field>
        )}
      </div>

      {oauth ? (
        <OAuthFields
          provider={oauth}
          redirectUri={suggested.redirectUri}
          stored={existing?.account.method === oauth ? existing.account.client : null}
        />
      ) : (
        <Field
          label={t(provider?.password === "app" ? "appPassword" : "password")}
          hint={provider ? t(`help.${provider.id}`) : t("passwordHint")}
        >
          <Input name="password" type="password" required autoFocus autoComplete="new-password" />
        </Field>
      )}
      {oauth === "microsoft" && !existing && <SharedMailboxNote address={address} />}

      <details
        open={serversOpen}
        onToggle={({ currentTarget }) => setServersOpen(currentTarget.open)}
        className="group rounded-lg border bg-canvas"
      >
        <summary className="flex cursor-pointer list-none items-center gap-2 rounded-lg px-3 py-2.5 text-sm">
          <ChevronRight aria-hidden className="size-4 shrink-0 text-muted transition-transform group-open:rotate-90" />
          <span className="font-medium">{t("servers")}</span>
          <span className="truncate text-muted group-open:hidden">{`${imap.host} · ${smtp.host}`}</span>
        </summary>
        <div className="flex flex-col gap-5 px-3 pb-4">
          {!existing && <p className="text-muted text-xs">{t(`source.${provider ? "provider" : suggested.source}`)}</p>}
          <ServerFields
            protocol="imap"
            server={imap}
            onChange={(changed) =>
              setChoice({
                ...choice,
                imap: changed,
                smtp: smtp.user === imap.user ? { ...smtp, user: changed.user } : smtp,
              })
            }
          />
          <ServerFields protocol="smtp" server={smtp} onChange={(changed) => setChoice({ ...choice, smtp: changed })}>
            {!oauth && (
              <Field label={t("smtpPassword")}>
                <Input name="smtpPassword" type="password" autoComplete="new-password" />
              </Field>
            )}
          </ServerFields>
        </div>
      </details>

      <ProblemNote problem={problem} />
      <Button type="submit" variant="primary" size="lg" pending={pending} ref={button} className="scroll-mb-12">
        {oauth ? t("oauth.signIn", { name: OAUTH_NAMES[oauth] }) : t(connect.pending ? "testing" : "connect")}
      </Button>
      {!existing && <p className="text-center text-muted text-xs">{t("harmless")}</p>}
    </form>
  );
}

function choiceOf(user: string, { provider, imap, smtp }: Suggested["presets"][number]) {
  return { provider, imap: { ...imap, user }, smtp: { ...smtp, user }, byOAuth: provider?.password === "none" };
}

function firstChoice(address: string, suggested: Suggested, account?: Account): ReturnType<typeof choiceOf> {
  if (!account) return choiceOf(address, suggested);
  const { imap, smtp, method } = account;
  const preset = suggested.presets.find((one) => one.provider?.oauth === method || one.imap.host === imap.host);
  return {
    provider: preset?.provider ?? null,
    imap,
    smtp,
    byOAuth: method !== "password" || preset?.provider?.password === "none",
  };
}
