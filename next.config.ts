import type { NextConfig } from "next";

export default {
  agentRules: false,
  devIndicators: false,
  poweredByHeader: false,
  allowedDevOrigins: ["127.0.0.1"],
  images: { unoptimized: true },
  // `npm run check` checks types, for the pages and the rest at once.
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: import.meta.dirname },
} satisfies NextConfig;
