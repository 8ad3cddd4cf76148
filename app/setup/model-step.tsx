import { type ComponentProps, useState } from "react";
import { type OutputOf, useAction } from "@/app/_client/index.ts";
import { Card, Checkbox } from "@/app/_ui/index.ts";
import { EncoderStatus, useEncoder, useEncoderCaption } from "@/app/(app)/settings/model/encoder.tsx";
import { ModelForm } from "@/app/(app)/settings/model/model-form.tsx";

/** The encoder is offered here, and its download starts with a button that says so. */
export function ModelStep({ onDone }: { onDone(): void }) {
  const encoder = useEncoder();
  const set = useAction("setEncoder");
  const [on, setOn] = useState(true);
  const offered = encoder && !encoder.fromEnvironment;

  async function finish() {
    if (offered) await set.run({ on });
    onDone();
  }

  return (
    <Card>
      <ModelForm onDone={finish} downloads={offered && on && encoder.status === "off"}>
        {offered && <EncoderOffer encoder={encoder} checked={on} onChange={({ target }) => setOn(target.checked)} />}
      </ModelForm>
    </Card>
  );
}

function EncoderOffer({ encoder, ...box }: { encoder: OutputOf<"getEncoder"> } & ComponentProps<"input">) {
  return <Checkbox {...useEncoderCaption(encoder)} {...box} className="border-t pt-4" />;
}

/** For the steps that follow, while the download runs. */
export function EncoderProgress() {
  const encoder = useEncoder();
  return encoder && <EncoderStatus encoder={encoder} />;
}
