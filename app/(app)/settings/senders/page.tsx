"use client";

import Link from "next/link";
import { useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { useMessages } from "@/app/_i18n/index.ts";
import { Button, Card, Loading, PageHeader, ProblemNote, toast } from "@/app/_ui/index.ts";
import { inboxUrl } from "../../_shell/views.ts";
import { messages } from "./messages.ts";

const RULES = ["blocked", "noModel"] as const;

export default function Senders() {
  const t = useMessages(messages);
  const { data, problem, loading } = useOperation("listSenderRules", {}, { live: ["settings"] });
  return (
    <>
      <PageHeader title={t("title")} description={t("description")} />
      <ProblemNote problem={problem} />
      {loading && <Loading />}
      {data &&
        RULES.map((rule) => (
          <Rule key={rule} rule={rule} addresses={data.items.flatMap((item) => (item[rule] ? item.address : []))} />
        ))}
    </>
  );
}

function Rule({ rule, addresses }: { rule: (typeof RULES)[number]; addresses: string[] }) {
  const t = useMessages(messages);
  const mayChange = useViewer().can("approve");
  const change = useAction("changeSenderRule");

  async function lift(address: string) {
    if (!(await change.run({ address, [rule]: false }))) return;
    const action = { label: t("undo"), onClick: () => change.run({ address, [rule]: true }) };
    toast(t(`${rule}.lifted`, { address }), { action });
  }

  return (
    <Card title={t(`${rule}.title`)} description={t(`${rule}.help`)}>
      {addresses.length === 0 && <p className="border-t pt-3 text-muted text-sm">{t(`${rule}.empty`)}</p>}
      <ul className="text-sm">
        {addresses.map((address) => (
          <li key={address} className="flex items-center justify-between gap-3 border-t py-2 last:pb-0">
            <Link href={inboxUrl({ place: "all", address })} prefetch={false} className="wrap-anywhere hover:underline">
              {address}
            </Link>
            {mayChange && (
              <Button size="sm" aria-label={t(`${rule}.liftFor`, { address })} onClick={() => lift(address)}>
                {t(`${rule}.lift`)}
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
