"use client";

import Link from "next/link";
import { inboxUrl, useAction, useOperation, useViewer } from "@/app/_client/index.ts";
import { Button, Card, HelpLink, PageHeader, ProblemNote, toast } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";

const RULES = ["blocked", "noModel"] as const;

export function SendersScreen() {
  const t = useMessages();
  const { data, problem } = useOperation("listSenderRules", {}, { live: ["settings"] });
  return (
    <>
      <PageHeader title={t("title")} description={t("description")} />
      <ProblemNote problem={problem} />
      {data && RULES.map((rule) => <Rule key={rule} rule={rule} senders={data.items.filter((item) => item[rule])} />)}
      {data?.items.length === 0 && <HelpLink help="reference/inbox" className="self-center" />}
    </>
  );
}

type Sender = { address: string; erased: boolean };

function Rule({ rule, senders }: { rule: (typeof RULES)[number]; senders: Sender[] }) {
  const t = useMessages();
  const mayChange = useViewer().can("approve");
  const change = useAction("changeSenderRule");

  const nameOf = ({ address, erased }: Sender) => (erased ? t("erased", { mark: address.slice(-6) }) : address);

  async function lift(sender: Sender) {
    const { address } = sender;
    if (!(await change.run({ address, [rule]: false }))) return;
    const action = { label: t("undo"), onClick: () => change.run({ address, [rule]: true }) };
    toast(t(`${rule}.lifted`, { address: nameOf(sender) }), { action });
  }

  return (
    <Card title={t(`${rule}.title`)} description={t(`${rule}.help`)}>
      {senders.length === 0 && <p className="border-t pt-3 text-muted text-sm">{t(`${rule}.empty`)}</p>}
      <ul className="text-sm">
        {senders.map((sender) => (
          <li key={sender.address} className="flex items-center justify-between gap-3 border-t py-2 last:pb-0">
            {sender.erased ? (
              <span className="text-muted">{nameOf(sender)}</span>
            ) : (
              <Link
                href={inboxUrl({ place: "all", address: sender.address })}
                prefetch={false}
                className="wrap-anywhere hover:underline"
              >
                {sender.address}
              </Link>
            )}
            {mayChange && (
              <Button
                size="sm"
                aria-label={t(`${rule}.liftFor`, { address: nameOf(sender) })}
                onClick={() => lift(sender)}
              >
                {t(`${rule}.lift`)}
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
