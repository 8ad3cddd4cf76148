export { Avatar, Badge, RungBadge, type Tone, useRungName } from "./badge.tsx";
export { Button, buttonClass, IconButton, Kbd, LinkButton } from "./button.tsx";
export { cn } from "./cn.ts";
export { CopyText } from "./copy.tsx";
export { CancelOr, ConfirmDialog, Dialog, FormDialog } from "./dialog.tsx";
export { EditDialog } from "./edit-dialog.tsx";
export { Facts } from "./facts.tsx";
export { ENCODINGS, EncodingDialog, FileButton, pickFile } from "./files.tsx";
export {
  Checkbox,
  Field,
  Input,
  MailboxOptions,
  Options,
  Select,
  Switch,
  submitsTo,
  Textarea,
  toggled,
} from "./form.tsx";
export { HelpLink } from "./help-link.tsx";
export { Card, Logo, Page, PageHeader, Standalone, Table, useTitle } from "./layout.tsx";
export { Menu, MenuChoice, MenuItem, MenuLabel, MenuSeparator } from "./menu.tsx";
export { EmptyState, Loading, Note, ProblemNote } from "./notes.tsx";
export { type Choice, Picker } from "./picker.tsx";
export { PreferenceChoices } from "./preferences.tsx";
export { ProgressBar } from "./progress-bar.tsx";
export { Tabs } from "./tabs.tsx";
export { TextDiff } from "./text-diff.tsx";
export { toast, useProblemToast } from "./toast.tsx";
