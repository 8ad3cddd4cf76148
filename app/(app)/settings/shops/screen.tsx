"use client";

import { Plus, Store } from "lucide-react";
import { useState } from "react";
import { useOperation } from "@/app/_client/index.ts";
import { Button, Card, EmptyState, PageHeader, ProblemNote } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { ShopCard } from "./shop-card.tsx";
import { type Shop, ShopDialog } from "./shop-dialog.tsx";

export function ShopsScreen() {
  const t = useMessages();
  const { data, problem } = useOperation("listShops", {}, { live: ["settings"] });
  const [editing, setEditing] = useState<{ earlier?: Shop }>();
  const [saved, setSaved] = useState<{ name: string }>();
  const connect = (
    <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
      {t("connect")}
    </Button>
  );
  return (
    <>
      <PageHeader title={t("title")} description={t("description")} actions={data?.total ? connect : undefined} />
      <ProblemNote problem={problem} />
      {data?.total === 0 && (
        <Card>
          <EmptyState icon={Store} help="reference/systems#shops" title={t("emptyTitle")} description={t("emptyHelp")}>
            {connect}
          </EmptyState>
        </Card>
      )}
      {data?.items.map((shop) => (
        <ShopCard
          key={shop.name}
          shop={shop}
          saved={saved?.name === shop.name ? saved : undefined}
          edit={() => setEditing({ earlier: shop })}
        />
      ))}
      {editing && <ShopDialog earlier={editing.earlier} onSaved={setSaved} close={() => setEditing(undefined)} />}
    </>
  );
}
