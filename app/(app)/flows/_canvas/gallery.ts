import { BellRing, Crown, MoonStar, PackageOpen, ReceiptText } from "lucide-react";
import { useOperation } from "@/app/_client/index.ts";
import { messagesHook, useLocale } from "@/app/_i18n/index.ts";

const useMessages = messagesHook("flows/gallery", {
  label: "Ready-made: {name}",
  hint: {
    returns: "Accepts or declines by the order’s dates.",
    invoices: "Forwards a PDF with its amount and due date.",
    "out-of-hours": "Says by itself that you are closed, then hands over.",
    vips: "Tags and assigns them, with high priority.",
    reminder: "Writes again after three days with no answer.",
  },
});

const ICONS = {
  returns: PackageOpen,
  invoices: ReceiptText,
  "out-of-hours": MoonStar,
  vips: Crown,
  reminder: BellRing,
};

/** The ready-made branches, in the reader's language. There are none until they have loaded. */
export function useGallery() {
  const t = useMessages();
  const { data } = useOperation("listBranches", { language: useLocale() }, { staleTime: Number.POSITIVE_INFINITY });
  return (data?.items ?? []).map(({ id, definition }) => ({
    label: t("label", { name: definition.name }),
    hint: t(`hint.${id}`),
    icon: ICONS[id],
    steps: definition,
  }));
}
