import { useEffect, useRef } from "preact/hooks";
import type { Network } from "../api/types";
import { weightsOf } from "../editing/network";
import { theme } from "../state/preferences";
import { fitScale } from "./camera";
import { centreOf, enclosing, grown } from "./geometry";
import { type Pen, paintScene } from "./paint";
import { readPalette } from "./palette";
import { routeSynapses } from "./routes";
import { cellBox, outputArrowsOf } from "./scene";

const SIZE = { width: 440, height: 220 };

export function Thumbnail({ network }: { network: Network | undefined }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const pen = canvas.current?.getContext("2d") as Pen;
    pen.reset();
    if (!network) return;
    const [paths, outputArrows] = [routeSynapses(network), outputArrowsOf(network)];
    const extent = grown(
      enclosing([
        ...network.cells.map(cellBox),
        ...paths.flat(),
        ...outputArrows.flatMap(({ path }) => path),
      ]),
      30,
    );
    const [scale, middle] = [fitScale(extent, SIZE, 0.6), centreOf(extent)];
    pen.transform(scale, 0, 0, scale, SIZE.width / 2 - scale * middle.x, SIZE.height / 2 - scale * middle.y);
    const scene = { network, paths, outputArrows, texts: [], labels: [], textSize: 22 };
    // The picture is shown at half its size.
    paintScene(pen, scene, {
      palette: readPalette(),
      scale: scale / 2,
      weights: weightsOf(network),
      isSplit: true,
      glows: new Map(),
      focus: null,
    });
  }, [network, theme.value]);
  return <canvas ref={canvas} class="thumbnail" {...SIZE} />;
}
