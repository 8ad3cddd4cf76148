"use client";

import { X } from "lucide-react";
import { useState } from "react";
import { useAction, useOperation } from "@/app/_client/index.ts";
import {
  Badge,
  Button,
  Card,
  CopyText,
  Field,
  IconButton,
  Input,
  PageHeader,
  ProblemNote,
  submitsTo,
} from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { Secrets } from "./secrets.tsx";

export function HttpScreen() {
  const t = useMessages();
  const { data, problem } = useOperation("httpSettings", {}, { live: ["settings"] });
  return (
    <>
      <PageHeader title={t("title")} description={t("description")} />
      <ProblemNote problem={problem} />
      {data && (
        <>
          <Secrets secrets={data.secrets} />
          <Hosts hosts={data.hosts} fixed={data.environmentHosts} />
          <SigningKey />
        </>
      )}
    </>
  );
}

function Hosts({ hosts, fixed }: { hosts: string[]; fixed: string[] }) {
  const t = useMessages();
  const allow = useAction("allowHost");
  const all = [...new Set([...fixed, ...hosts])];
  return (
    <Card title={t("hosts.title")} description={t("hosts.help")}>
      {all.length > 0 && (
        <ul className="mb-4 divide-y border-y">
          {all.map((host) => (
            <li key={host} className="flex min-h-11 items-center justify-between gap-3">
              <code className="wrap-anywhere text-sm">{host}</code>
              {fixed.includes(host) ? (
                <Badge>{t("hosts.environment")}</Badge>
              ) : (
                <IconButton
                  icon={X}
                  label={t("hosts.remove", { host })}
                  onClick={() => allow.run({ host, allowed: false })}
                />
              )}
            </li>
          ))}
        </ul>
      )}
      <HostForm
        label={t("host")}
        example="192.168.1.20:8080"
        action={t("hosts.allow")}
        submit={(host) => allow.run({ host })}
      />
    </Card>
  );
}

function SigningKey() {
  const t = useMessages();
  const { run, data } = useAction("showSigningKey", { refresh: false });
  return (
    <Card title={t("signing.title")} description={t("signing.help")}>
      <HostForm
        label={t("signing.host")}
        example="hooks.example.com"
        action={t("signing.show")}
        submit={(host) => run({ host })}
      />
      {data && (
        <div className="mt-4 flex flex-col gap-1.5" role="status">
          <p className="font-medium text-sm">{t("signing.keyFor", { host: data.host })}</p>
          <CopyText text={data.key} />
        </div>
      )}
    </Card>
  );
}

interface HostFormProps {
  label: string;
  example: string;
  action: string;
  submit(host: string): Promise<unknown>;
}

function HostForm({ label, example, action, submit }: HostFormProps) {
  const [host, setHost] = useState("");
  return (
    <form className="flex max-w-md items-start gap-2" {...submitsTo(async () => (await submit(host)) && setHost(""))}>
      <Field className="grow">
        <Input
          name="host"
          required
          aria-label={label}
          placeholder={example}
          autoCapitalize="off"
          value={host}
          onValue={setHost}
        />
      </Field>
      <Button type="submit">{action}</Button>
    </form>
  );
}
