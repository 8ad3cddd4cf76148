import { Button, CopyText, Dialog } from "@/app/_ui/index.ts";
import { useAccountMessages } from "./messages.ts";

/** Shows a link or a token that cannot be seen again. */
export function CopyDialog({
  text,
  close,
  ...heading
}: {
  title: string;
  description: string;
  text: string;
  close(): void;
}) {
  const done = (
    <Button variant="primary" onClick={close}>
      {useAccountMessages()("done")}
    </Button>
  );
  return (
    <Dialog {...heading} onOpenChange={close} footer={done}>
      <CopyText text={text} />
    </Dialog>
  );
}
