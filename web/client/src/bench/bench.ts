import "../styles/bench.css";
import "../styles/editor.css";
import "../styles/panels.css";
import { Beside } from "./beside";
import { Console } from "./console";
import { type BenchData, Desk } from "./desk";
import { wireFileActions } from "./file-actions";
import { Gallery } from "./gallery";
import { wireHistory } from "./history";
import { Panels } from "./panels";

/** What an exercise and the playground have in common. */
export interface Bench {
  desk: Desk;
  beside: Beside;
  panels: Panels;
  gallery: Gallery;
  /** An exercise may do without one. */
  console?: Console;
}

export function openBench(data: BenchData): Bench {
  const desk = new Desk(data);
  const beside = new Beside(desk);
  const panels = new Panels();
  const gallery = new Gallery(panels, data.path);
  wireFileActions(desk);
  wireHistory(panels.body("history"), desk, beside);
  const console = panels.has("console") ? new Console(desk, panels, gallery, beside) : undefined;
  return { desk, beside, panels, gallery, console };
}
