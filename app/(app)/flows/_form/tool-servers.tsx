import Link from "next/link";
import { asList } from "#engine/flow/settings.ts";
import { useViewer } from "@/app/_client/index.ts";
import { Checkbox } from "@/app/_ui/index.ts";
import { type ControlProps, useStepForm } from "./context.ts";
import { useMessages } from "./messages.ts";

/** A stored name that is no longer on offer stays in the list, so that it can be unticked. */
export function ToolServers({ value, onChange }: ControlProps) {
  const t = useMessages();
  const { can } = useViewer();
  const servers = useStepForm().resources?.toolServers;
  if (!servers) return null;
  const chosen = asList(value).map(String);
  const offered = servers.flatMap(({ name, tools }) => [name, ...tools.map((tool) => `${name}/${tool}`)]);

  function box(entry: string, label: string) {
    const others = chosen.filter((one) => one !== entry && !one.startsWith(`${entry}/`));
    const checked = chosen.includes(entry);
    return (
      <Checkbox
        key={entry}
        label={label}
        checked={checked}
        onChange={() => onChange(checked ? others : [...others, entry])}
      />
    );
  }

  return (
    <>
      {servers.map(({ name, tools }) => (
        <div key={name} className="flex flex-col gap-2">
          {box(name, t("allTools", { name }))}
          {!chosen.includes(name) && (
            <div className="wrap-anywhere ml-5.5 flex max-h-48 flex-col gap-2 overflow-y-auto p-1 empty:hidden">
              {tools.map((tool) => box(`${name}/${tool}`, tool))}
            </div>
          )}
        </div>
      ))}
      {chosen.filter((entry) => !offered.includes(entry)).map((name) => box(name, t("gone", { name })))}
      <p className="text-muted text-xs">
        {servers.length === 0 && `${t("noServers")} `}
        {can("admin") && (
          <Link href="/settings/tools" className="link">
            {t("servers")}
          </Link>
        )}
      </p>
    </>
  );
}
