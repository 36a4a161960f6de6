import "../styles/workspace.css";
import "../styles/editor.css";
import "../styles/panels.css";
import type { WorkspaceData } from "../generated/learn";
import { Console } from "./console";
import { wireFileActions } from "./file-actions";
import { FileEditor } from "./file-editor";
import { wireHistory } from "./history";
import { Panels } from "./panels";
import { PicturePanels } from "./picture-panels";
import { SideView } from "./side-view";

/** What an exercise and the playground have in common. */
export interface Workspace {
  editor: FileEditor;
  sideView: SideView;
  panels: Panels;
  picturePanels: PicturePanels;
  /** An exercise may do without one. */
  console?: Console;
}

export function openWorkspace(data: WorkspaceData): Workspace {
  const editor = new FileEditor(data);
  const sideView = new SideView(editor);
  const panels = new Panels();
  const picturePanels = new PicturePanels(panels, data.path);
  wireFileActions(editor);
  wireHistory(panels.body("history"), editor, sideView);
  const labConsole = panels.has("console") ? new Console(editor, panels, picturePanels, sideView) : undefined;
  return { editor, sideView, panels, picturePanels, console: labConsole };
}
