"use client";

// A fault inside a screen leaves the navigation standing.
export { default } from "../error.tsx";
