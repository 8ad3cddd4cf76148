import type { OutputOf } from "@/app/_client/index.ts";
import { Note } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

/** What an erasure did, and every place that still holds the address. */
export function Erased({ conversations, otherConversations, remains }: OutputOf<"eraseCorrespondent">) {
  const t = useMessages();
  return (
    <div ref={bringIntoView} className="mt-4 flex flex-col gap-4 text-sm">
      <Note tone="success" title={t("person.erased", { count: conversations })}>
        {otherConversations > 0 && t("person.others", { count: otherConversations })}
      </Note>
      <section className="flex flex-col gap-2">
        <h3 className="font-medium">{t("remains.title")}</h3>
        <dl className="divide-y rounded-lg border">
          {[...remains, { kind: "outside" as const, names: [] }].map(({ kind, names }) => (
            <div key={kind} className="grid gap-x-4 gap-y-0.5 px-3 py-2.5 sm:grid-cols-[11rem_1fr]">
              <dt className="font-medium">{t(`remains.${kind}.name`)}</dt>
              <dd className="wrap-anywhere min-w-0">
                {names.map((name) => (
                  <p key={name}>{name}</p>
                ))}
                <p className="text-muted">{t(`remains.${kind}.help`)}</p>
              </dd>
            </div>
          ))}
        </dl>
      </section>
    </div>
  );
}

/** It appears at the foot of the page, often below the window. */
function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
