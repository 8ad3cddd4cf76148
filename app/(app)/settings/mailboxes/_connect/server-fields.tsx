import type { ReactNode } from "react";
import type { Server } from "#core/mailboxes/schema.ts";
import { Field, Input, Select } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

const PORTS = { imap: { tls: 993, starttls: 143 }, smtp: { tls: 465, starttls: 587 } };
const VERBATIM = { autoCapitalize: "none", autoComplete: "off", spellCheck: false };

interface Props {
  protocol: "imap" | "smtp";
  server: Server;
  onChange(server: Server): void;
  children?: ReactNode;
}

/** A usual port and its encryption go together, so changing either changes the other. */
export function ServerFields({ protocol, server, onChange, children }: Props) {
  const t = useMessages();
  const ports = PORTS[protocol];
  const isUsual = (port: number) => port === ports.tls || port === ports.starttls;
  const setPort = (port: number) => onChange({ ...server, port, tls: isUsual(port) ? port === ports.tls : server.tls });
  const setTls = (tls: boolean) =>
    onChange({ ...server, tls, port: isUsual(server.port) ? ports[tls ? "tls" : "starttls"] : server.port });
  return (
    <fieldset className="min-w-0">
      <legend className="mb-2 font-semibold text-sm">{t(protocol)}</legend>
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-[1fr_5.5rem_8rem]">
        <Field label={t("host")} className="max-sm:col-span-2">
          <Input
            name={`${protocol}.host`}
            required
            {...VERBATIM}
            value={server.host}
            onValue={(host) => onChange({ ...server, host })}
          />
        </Field>
        <Field label={t("port")}>
          <Input
            name={`${protocol}.port`}
            required
            type="number"
            min={1}
            max={65535}
            value={server.port || ""}
            onValue={(value) => setPort(Number(value))}
          />
        </Field>
        <Field label={t("encryption")}>
          <Select value={server.tls ? "tls" : "starttls"} onValue={(value) => setTls(value === "tls")}>
            <option value="tls">TLS</option>
            <option value="starttls">STARTTLS</option>
          </Select>
        </Field>
      </div>
      <div className="mt-3 grid gap-3 sm:auto-cols-fr sm:grid-flow-col">
        <Field label={t("user")}>
          <Input
            name={`${protocol}.user`}
            required={protocol === "imap"}
            {...VERBATIM}
            value={server.user}
            onValue={(user) => onChange({ ...server, user })}
          />
        </Field>
        {children}
      </div>
    </fieldset>
  );
}
