import type { ServerResponse } from "node:http";

/** For every answer. A page replaces the policy with `pagePolicy`. */
export function setSecurityHeaders(response: ServerResponse, publicUrl: string) {
  response.setHeader("content-security-policy", "default-src 'none'; frame-ancestors 'none'; sandbox");
  response.setHeader("x-content-type-options", "nosniff");
  response.setHeader("x-frame-options", "DENY");
  response.setHeader("referrer-policy", "same-origin");
  response.setHeader("cross-origin-resource-policy", "same-origin");
  response.setHeader("origin-agent-cluster", "?1");
  response.setHeader("permissions-policy", "camera=(), microphone=(), geolocation=()");
  if (publicUrl.startsWith("https:")) response.setHeader("strict-transport-security", "max-age=31536000");
}

/**
 * A mail is shown in a srcdoc frame, which inherits this policy. So inline styles and remote images are
 * allowed here, and the frame's own policy blocks the images until a person asks for them.
 */
export function pagePolicy(nonce: string, development: boolean): string {
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${development ? " 'unsafe-eval'" : ""}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob: https: http:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}
