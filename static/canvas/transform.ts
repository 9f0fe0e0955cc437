import { signal } from "@preact/signals";
import { zoomIdentity } from "d3-zoom";

/** From the diagram's coordinates to the canvas's pixels. */
export const camera = signal(zoomIdentity);
