import { Check } from "lucide-react";
import { type OutputOf, useAction, useOperation } from "@/app/_client/index.ts";
import { Button, Card, ProblemNote, ProgressBar, Switch } from "@/app/_ui/index.ts";
import { useMessages } from "./encoder-messages.ts";

type Encoder = OutputOf<"getEncoder">;

export const useEncoder = () => useOperation("getEncoder", {}, { live: ["progress", "settings"] }).data;

const megabytesIn = (bytes: number) => Math.round(bytes / 1e6);

/** The label and the hint of whatever switches it on. */
export function useEncoderCaption(encoder: Encoder) {
  const t = useMessages();
  const more = encoder.fromEnvironment ? t("fromEnvironment") : t("size", { megabytes: megabytesIn(encoder.bytes) });
  return { label: t("label"), hint: `${t("hint")} ${more}` };
}

export function EncoderCard({ encoder }: { encoder: Encoder }) {
  const set = useAction("setEncoder");
  return (
    <Card className="flex flex-col gap-4">
      <Switch
        {...useEncoderCaption(encoder)}
        checked={encoder.status !== "off"}
        disabled={encoder.fromEnvironment}
        onCheckedChange={(on) => set.run({ on })}
      />
      <EncoderStatus encoder={encoder} />
    </Card>
  );
}

export function EncoderStatus({ encoder: { status, bytes, downloaded, problem } }: { encoder: Encoder }) {
  const t = useMessages();
  const set = useAction("setEncoder");
  if (status === "ready") {
    return (
      <p role="status" className="flex items-center gap-1.5 text-muted text-xs">
        <Check aria-hidden className="size-3.5 text-accent" />
        {t("ready")}
      </p>
    );
  }
  if (downloaded !== null) {
    const label = t("downloading", { done: megabytesIn(downloaded), total: megabytesIn(bytes) });
    return <ProgressBar label={label} share={downloaded / bytes} />;
  }
  const retry = (
    <Button pending={set.pending} onClick={() => set.run({ on: true })}>
      {t("retry")}
    </Button>
  );
  return (
    <ProblemNote problem={problem} tone="warning" actions={retry}>
      {` ${t("meanwhile")}`}
    </ProblemNote>
  );
}
