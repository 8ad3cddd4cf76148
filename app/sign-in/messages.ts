import { messagesHook } from "@/app/_i18n/index.ts";

export const useMessages = messagesHook("sign-in", {
  title: "Sign in",
  codeTitle: "One more step",
  codeHelp: "Enter the code from your authenticator app, or one of your backup codes.",
  code: "Code",
  lockedOut: "Cannot get in?",
  lockedOutHelp:
    "An administrator can make you a link for a new password under Settings, Team. Or run this where Sortroom runs:",
  command: "sortroom recover you@example.com",
  commandWithCode: "sortroom recover you@example.com --two-factor",
  agents: "AI agents: connect over MCP to <mcp>/mcp/public</mcp> for instructions, or read <llms>/llms.txt</llms>.",
  provider: {
    signup_disabled: "That address has no account or invitation here. Ask an administrator to invite you.",
    address_unverified:
      "Your identity provider did not confirm your address. Verify it there, or use your password. With Microsoft Entra, an administrator must add the optional claims “email” and “xms_edov” to the ID token, under App registrations, Token configuration.",
    provider_unreachable: "Your identity provider did not answer. Try again, or use your password.",
    other: "Signing in through your identity provider did not finish. Try again, or use your password.",
  },
});
