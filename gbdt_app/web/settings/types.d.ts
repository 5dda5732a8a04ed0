/** `session/controls.py` sends this. */
interface SettingsView {
  controls: Control[];
  words: Record<string, string>;
  /** Gives the serial number of the last edit that the server has applied. */
  applied: number;
  table: string;
  /** Is true where a slider's values are sent during a drag, and not only at its end. */
  followsDrag: boolean;
}

interface Control {
  name: string;
  kind: "slider" | "number" | "choice" | "switch";
  group: "main" | "more" | "last";
  label: string;
  value: string | number | null;
  /** Gives the name that libraries use for the setting. */
  code?: string;
  help?: string;
  refusal?: string;
  options?: [value: string, label: string][];
  stops?: number[];
  /** Gives a slider's value in the model from before. */
  was?: number | null;
  isOnBar?: boolean;
}
