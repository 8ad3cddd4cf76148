import { useState } from "react";
import { useAction } from "@/app/_client/index.ts";
import { Badge, Button, Checkbox, Dialog, Field, ProblemNote, Select } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import type { Server } from "./server-card.tsx";

interface Props {
  server: string;
  tool: Server["tools"][number];
}

const TONES = { off: "neutral", approval: "warning", pinned: "success", public: "accent" } as const;

export function ToolRow({ server, tool }: Props) {
  const t = useMessages();
  const [editing, setEditing] = useState(false);
  const state = tool.policy.disabled ? "off" : tool.needsApproval ? "approval" : tool.policy.pin ? "pinned" : "public";
  return (
    <li className="flex items-center gap-3 py-3">
      <div className="min-w-0 grow">
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <code className="wrap-anywhere font-medium text-sm">{tool.name}</code>
          <Badge tone={TONES[state]}>{t(`states.${state}`)}</Badge>
        </p>
        <p className="wrap-anywhere mt-0.5 line-clamp-2 text-muted text-sm">{tool.description}</p>
      </div>
      <Button size="sm" aria-label={t("rules.of", { name: tool.name })} onClick={() => setEditing(true)}>
        {t("rules.open")}
      </Button>
      {editing && <RulesDialog server={server} tool={tool} close={() => setEditing(false)} />}
    </li>
  );
}

function RulesDialog({ server, tool, close }: Props & { close(): void }) {
  const t = useMessages();
  const [policy, setPolicy] = useState(tool.policy);
  const save = useAction("setToolPolicy", { inline: true });
  const free = policy.readOnly && (policy.pin !== null || policy.public);
  return (
    <Dialog
      onOpenChange={close}
      title={t("rules.of", { name: tool.name })}
      onSubmit={async () => (await save.run({ server, tool: tool.name, ...policy })) && close()}
      footer={
        <>
          <p role="status" className="grow text-muted text-sm">
            {t(policy.disabled ? "rules.isOff" : free ? "rules.isFree" : "rules.isAsked")}
          </p>
          <Button type="submit" variant="primary" pending={save.pending}>
            {t("save")}
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-4">
        <p className="wrap-anywhere whitespace-pre-line text-muted text-sm">{tool.description}</p>
        <Checkbox
          label={t("rules.offered")}
          checked={!policy.disabled}
          onChange={({ target }) => setPolicy({ ...policy, disabled: !target.checked })}
        />
        <Checkbox
          label={t("rules.readOnly")}
          hint={t("rules.readOnlyHint")}
          checked={policy.readOnly}
          onChange={({ target }) => setPolicy({ ...policy, readOnly: target.checked })}
        />
        <Field
          label={t("rules.data")}
          hint={t(policy.pin ? "rules.pinHint" : policy.public ? "rules.publicHint" : "rules.unsaidHint")}
        >
          <Select
            value={policy.pin ? `pin:${policy.pin}` : policy.public ? "public" : ""}
            onValue={(value) =>
              setPolicy({
                ...policy,
                public: value === "public",
                pin: value.startsWith("pin:") ? value.slice(4) : null,
              })
            }
          >
            <option value="">{t("rules.unsaid")}</option>
            {tool.pinnable.map((name) => (
              <option key={name} value={`pin:${name}`}>
                {t("rules.pin", { name })}
              </option>
            ))}
            <option value="public">{t("rules.public")}</option>
          </Select>
        </Field>
        <ProblemNote problem={save.problem} />
      </div>
    </Dialog>
  );
}
