"use client";

import { Plus, Table2 } from "lucide-react";
import { useState } from "react";
import { useOperation, useViewer } from "@/app/_client/index.ts";
import { Button, Card, EmptyState, Page, PageHeader, ProblemNote } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import { TableDialog } from "./table-dialog.tsx";
import { TableItem } from "./table-item.tsx";

export function TablesScreen() {
  const t = useMessages();
  const { data, problem } = useOperation("listTables", {}, { live: ["progress"] });
  const [adding, setAdding] = useState(false);
  const add = useViewer().can("publish") && (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      {t("add")}
    </Button>
  );
  return (
    <Page>
      <PageHeader title={t("title")} description={t("description")} actions={data?.total ? add : undefined} />
      <ProblemNote problem={problem} />
      {data && (
        <Card className="p-0 md:p-0">
          {data.total === 0 ? (
            <EmptyState
              icon={Table2}
              help="reference/systems#tables"
              title={t("emptyTitle")}
              description={t("emptyHelp")}
            >
              {add}
            </EmptyState>
          ) : (
            <ul className="divide-y">
              {data.items.map((table) => (
                <TableItem key={table.id} table={table} />
              ))}
            </ul>
          )}
        </Card>
      )}
      {adding && <TableDialog close={() => setAdding(false)} />}
    </Page>
  );
}
