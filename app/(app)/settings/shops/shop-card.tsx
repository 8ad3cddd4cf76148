import { Pencil, PlugZap, Trash2 } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import type { Order } from "#engine/steps/order-fields.ts";
import { VENDORS } from "#features/shops/vendors/index.ts";
import { useAction } from "@/app/_client/index.ts";
import { useFormat, useLocale } from "@/app/_i18n/index.ts";
import { Badge, Button, Card, ConfirmDialog, Facts, IconButton, Note, ProblemNote } from "@/app/_ui/index.ts";
import { Sharing } from "../../_sharing/sharing.tsx";
import { useMessages } from "./messages.ts";
import type { Shop } from "./shop-dialog.tsx";

/** Each new `saved` tests the shop, so that a wrong key is seen at once. */
export function ShopCard({ shop, saved, edit }: { shop: Shop; saved: object | undefined; edit(): void }) {
  const t = useMessages();
  const { name, vendor, url, readable } = shop;
  const [asking, setAsking] = useState(false);
  const test = useAction("testShop", { refresh: false });
  const remove = useAction("deleteSecret");
  const testAnew = useEffectEvent(() => {
    test.reset();
    test.run({ name });
  });
  useEffect(() => saved && testAnew(), [saved]);
  return (
    <Card
      title={name}
      className={test.data ? undefined : "pb-0 md:pb-1"}
      description={
        <>
          <span className="wrap-anywhere">
            {name !== VENDORS[vendor].title && `${VENDORS[vendor].title} · `}
            {url.replace("https://", "")}
          </span>{" "}
          {!readable && <Badge tone="danger">{t("unreadable")}</Badge>}
          <Sharing thing={shop} operation="shareSecret" />
        </>
      }
      actions={
        <>
          <Button icon={PlugZap} pending={test.pending} onClick={() => test.run({ name })}>
            {t("test")}
          </Button>
          <IconButton icon={Pencil} label={t("editOne", { name })} onClick={edit} />
          <IconButton icon={Trash2} label={t("disconnectOne", { name })} onClick={() => setAsking(true)} />
        </>
      }
    >
      {test.data &&
        (test.data.problem ? <ProblemNote problem={test.data.problem} /> : <Works order={test.data.order} />)}
      {asking && (
        <ConfirmDialog
          onOpenChange={() => setAsking(false)}
          title={t("askToDisconnect", { name })}
          description={t("disconnectHelp")}
          action={t("disconnect")}
          pending={remove.pending}
          onConfirm={() => remove.run({ name }).then(() => setAsking(false))}
        />
      )}
    </Card>
  );
}

function Works({ order }: { order: Order | null }) {
  const t = useMessages();
  const [format, locale] = [useFormat(), useLocale()];
  if (!order) return <Note tone="success" title={t("worksEmpty")} />;
  const shown = {
    number: order.number,
    status: locale === "cs" ? order.status_cs : order.status,
    ordered_on: order.ordered_on && format.date(Date.parse(order.ordered_on)),
    total: `${order.total} ${order.currency}`,
    items: order.items,
    tracking_number: order.tracking_number,
  };
  return (
    <Note tone="success" title={t("works")}>
      <Facts
        of={Object.entries(shown).map(([field, value]) => [t(`fields.${field as keyof typeof shown}`), value || "–"])}
        className="mt-1 text-ink"
      />
    </Note>
  );
}
