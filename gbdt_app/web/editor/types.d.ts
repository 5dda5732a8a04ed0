/** Rows and columns count from 0, and row −1 is the header. `session/actions/edits.py` carries these out. */
type Edit =
  | { do: "write"; row: number; column: number; block: string[][] }
  | { do: "rows"; row: number; removed: number; added: number }
  | { do: "addColumn" | "removeColumn"; column: number }
  | { do: "kind"; column: number; kind: string | null }
  | { do: "case"; column: number; matchCase: boolean }
  | { do: "role"; column: number; role: string }
  | { do: "addPoint" | "removePoint"; point: number[] }
  | { do: "act" | "newCell" } // the settings and the stage send these, which change no cell of the table
  | { do: "undo" | "redo" | "names" | "blank" | "dismiss" };

/** `height` is the number of rows that the reader saw when they made it. */
type Sent = Edit & { table: string; serial: number; height?: number };

/** Says where rows and columns are added, and how many. A negative count removes them. */
type Reshaping = [row: number, rows: number, column: number, columns: number];

interface Heading {
  token: string;
  name: string;
  isUnnamed: boolean;
  kind: string | null;
  isChosen: boolean;
  matchCase: boolean | null;
  role: string;
}

/** `session/editor.py` sends this. It has cells only for the columns that the editor lacks. */
interface SheetDelivery {
  visit: string;
  table: string;
  applied: number;
  columns: Heading[];
  cells: Record<string, { typed: string[]; readAs: [string, string][]; unread: string[] }>;
  done: Reshaping[];
  undone: Reshaping[];
  blankNames: string[];
  refusal: string;
  most: { rows: number; columns: number; cells: number };
  words: Record<string, string>;
}

interface ColumnCells {
  typed: string[];
  readAs: Map<string, string>;
  unread: Set<string>;
}

type Square = { row: number; column: number };
type Area = { top: number; left: number; bottom: number; right: number };
type Wording = (key: string, facts?: Record<string, string | number>) => string;

/** `storage/sync.js` implements this. */
interface EditQueue {
  have: string[];
  readonly visit: string;
  readonly edits: Sent[];
  readonly isWaiting: boolean;
  send(edit: Json, table: string): Sent;
  askBeforeLeaving(event: BeforeUnloadEvent): void;
  post(): void;
  receive(component: Component): void;
}

/** IndexedDB holds each record of `session/storage/records.py` in this form. */
interface StoredRecord {
  key: string;
  value: unknown;
  hash: string | null;
  blob: string | null;
  savedAt: number;
}

/** `session/storage/exchange.py` sends this after each run. */
interface StorageIndex {
  visit: string;
  applied: number;
  answers: number | null;
  records: [key: string, value: unknown, hash: string | null][];
  unreadable: string[];
  tab: unknown;
  onStage: string | null;
  hasWork: boolean;
  isAtRisk: boolean;
}

interface Window {
  gbdtLabStorage?: EditQueue;
  gbdtLabSaved?: Set<string>;
}
