import Link from "next/link";
import { ROUTES, type Route } from "#engine/decision/decide.ts";
import { editorUrl, useAction, useViewer } from "@/app/_client/index.ts";
import { CancelOr, cn, Dialog, LinkButton, ProblemNote, toast } from "@/app/_ui/index.ts";
import { useMessages } from "./messages.ts";
import type { Flow, Topic } from "./topic.ts";

export interface Wish {
  flow: Flow;
  topic: Topic;
  route: Route;
}

export const useMaySwitch = (flow: Flow) => useViewer().can("publish") && flow.changeable;

const CHOSEN: Record<Route, string> = { workflow: "text-rule", agent: "text-agent", person: "text-person" };

/** Buttons and not radios, whose arrow keys would each ask to publish. */
export function RouteSwitch({ flow, topic, onSwitch }: Omit<Wish, "route"> & { onSwitch(wish: Wish): void }) {
  const t = useMessages();
  const maySwitch = useMaySwitch(flow);
  if (topic.category === null) {
    return (
      <Link prefetch={false} href={editorUrl(flow.id, topic.step)} className="link text-xs leading-7">
        {t(`otherwise.${topic.route}`)}
      </Link>
    );
  }
  return (
    <fieldset aria-label={t("column.switch")} disabled={!maySwitch} className="flex min-w-0 rounded-lg bg-sunken p-0.5">
      {ROUTES.map((route) => (
        <button
          key={route}
          type="button"
          aria-pressed={route === topic.route}
          onClick={() => route !== topic.route && onSwitch({ flow, topic, route })}
          className={cn(
            "h-6 pointer-coarse:h-9 grow rounded-md px-2 font-medium text-xs",
            route === topic.route
              ? ["bg-raised shadow-card ring-1 ring-line-strong", CHOSEN[route]]
              : "text-muted enabled:hover:text-ink",
          )}
        >
          {t(`route.${route}`)}
        </button>
      ))}
    </fieldset>
  );
}

export function SwitchDialog({ flow, topic, route, onClose }: Wish & { onClose(): void }) {
  const t = useMessages();
  const admin = useViewer().can("admin");
  const { run, pending, problem } = useAction("switchTopic", { inline: true });
  const category = topic.category ?? "";
  const obstacle = topic.obstacles[route];
  const dialog = { onOpenChange: onClose, size: "sm" } as const;
  const toEditor = (
    <LinkButton variant={obstacle ? "primary" : "secondary"} href={editorUrl(flow.id, topic.step)}>
      {t("openFlow")}
    </LinkButton>
  );

  if (obstacle) {
    const toSettings = admin && (
      <LinkButton variant="primary" href="/settings/model">
        {t("connectModel")}
      </LinkButton>
    );
    return (
      <Dialog
        {...dialog}
        title={t(`obstacle.${obstacle}.title`, { category })}
        description={t(`obstacle.${obstacle}.body`)}
        footer={obstacle === "no-model" ? toSettings : toEditor}
      />
    );
  }

  async function publish() {
    const switched = await run({ id: flow.id, step: topic.step, category, route });
    if (!switched) return;
    toast.success(t("switched", { number: switched.version }));
    onClose();
  }

  return (
    <Dialog
      {...dialog}
      title={t(`ask.${route}.title`, { category })}
      description={route !== "workflow" && route === topic.byBranch ? t("passesOn", { route }) : t(`ask.${route}.body`)}
      onSubmit={publish}
      footer={<CancelOr action={t("publish")} pending={pending} />}
    >
      <p className="text-muted text-sm">{t("onlyThis", { flow: flow.name })}</p>
      <ProblemNote problem={problem} className="mt-3" actions={toEditor} />
    </Dialog>
  );
}
