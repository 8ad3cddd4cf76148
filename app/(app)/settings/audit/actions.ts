import { defineMessages } from "@/app/_i18n/index.ts";

/** What each entry of the audit log is called. Most are named after their operation. */
export const actions = defineMessages({
  en: {
    send: "Sent to",
    signIn: "Signed in",
    signInWithBackupCode: "Signed in with a backup code",
    join: "Account created",
    changePassword: "Password changed",
    switchOnTwoFactor: "Two-factor login switched on",
    switchOffTwoFactor: "Two-factor login switched off",
    renameMe: "Name changed",
    invitePerson: "Invitation made",
    withdrawInvitation: "Invitation withdrawn",
    setAccess: "Access changed",
    removeAccount: "Account removed",
    recoverAccount: "Password link made",
    createApiToken: "API token made",
    revokeApiToken: "API token revoked",
  },
  cs: {
    send: "Odesláno na",
    signIn: "Přihlášení",
    signInWithBackupCode: "Přihlášení záložním kódem",
    join: "Účet vytvořen",
    changePassword: "Heslo změněno",
    switchOnTwoFactor: "Dvoufázové přihlášení zapnuto",
    switchOffTwoFactor: "Dvoufázové přihlášení vypnuto",
    renameMe: "Jméno změněno",
    invitePerson: "Pozvánka vytvořena",
    withdrawInvitation: "Pozvánka odvolána",
    setAccess: "Přístup změněn",
    removeAccount: "Účet odebrán",
    recoverAccount: "Odkaz pro nové heslo vytvořen",
    createApiToken: "Token API vytvořen",
    revokeApiToken: "Token API odvolán",
  },
});
