/** Rows and columns count from 0, and row −1 is the header. `ui/edits.py` carries these out. */
type Edit =
  | { do: "write"; row: number; column: number; block: string[][] }
  | { do: "rows"; row: number; removed: number; added: number }
  | { do: "addColumn" | "removeColumn"; column: number }
  | { do: "kind"; column: number; kind: string | null }
  | { do: "case"; column: number; matchCase: boolean }
  | { do: "role"; column: number; role: string }
  | { do: "addPoint" | "removePoint"; point: number[] }
  | { do: "undo" | "redo" | "names" };

type Sent = Edit & { table: string; serial: number };

interface Heading {
  token: string;
  name: string;
  kind: string | null;
  isChosen: boolean;
  matchCase: boolean | null;
  role: string;
}

/** What `ui/editor.py` sends. It has the cells of those columns alone that the editor lacks. */
interface SheetDelivery {
  visit: string;
  table: string;
  applied: number;
  columns: Heading[];
  cells: Record<string, { typed: string[]; readAs: [string, string][]; unread: string[] }>;
  canUndo: boolean;
  canRedo: boolean;
  refusal: string;
  most: { rows: number; columns: number; cells: number };
  words: Record<string, string>;
}

interface HeldCells {
  typed: string[];
  readAs: Map<string, string>;
  unread: Set<string>;
}

type Square = { row: number; column: number };
type Area = { top: number; left: number; bottom: number; right: number };
type Wording = (key: string, facts?: Record<string, string | number>) => string;

/** `ui/assets/keeper.js` */
interface Keeping {
  have: string[];
  readonly visit: string;
  readonly edits: Sent[];
  readonly isWaiting: boolean;
  send(edit: Edit, table: string): Sent;
  post(): void;
  receive(component: Component): void;
}

interface Window {
  gbdtLabKeeper?: Keeping;
  gbdtLabSaved?: Set<string>;
}
