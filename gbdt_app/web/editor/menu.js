// A click on a column's header opens this menu, which sets the column's name, kind and role.
import { append, button, clamp, escape, hit, one, setHtml } from "../shared/dom.js";

const KINDS = ["number", "category", "date", "time"];
const ROLES = ["input", "target", "left_out"];

export class Menu {
  /** @type {number | null} */
  column = null;
  #isNameTyped = false;

  /** @param {HTMLElement} root @param {(edit: Edit) => void} make @param {() => void} giveFocusBack @param {(step: number) => void} tab */
  constructor(root, make, giveFocusBack, tab) {
    this.make = make;
    this.element = append(
      root,
      `<div class="menu" role="group" hidden><label><span></span><input type="text" autocomplete="off"></label><div></div></div>`,
    );
    this.name = /** @type {HTMLInputElement} */ (one(this.element, "input"));
    this.name.oninput = () => (this.#isNameTyped = true);
    this.name.onblur = () => this.#rename();
    // After a name, Tab goes on to the next header, as in a spreadsheet. Otherwise it reaches the menu's buttons.
    this.name.onkeydown = (event) => {
      if (event.key !== "Tab" || event.isComposing || !this.#isNameTyped) return;
      event.preventDefault();
      this.close();
      giveFocusBack();
      tab(event.shiftKey ? -1 : 1);
    };
    this.element.onkeydown = (event) => {
      const closes = event.key === "Escape" || (event.key === "Enter" && event.target === this.name);
      if (event.isComposing || !closes) return;
      event.preventDefault();
      this.#isNameTyped &&= event.key === "Enter";
      this.close();
      giveFocusBack();
    };
    // The name field keeps the focus, since sending its text would redraw the button that is being pressed.
    this.element.onmousedown = (event) => hit(event, "button") && event.preventDefault();
    this.element.onclick = (event) => {
      const { do: action, with: value } = hit(event, "[data-do]")?.dataset ?? {};
      const { column } = this;
      if (column === null || !action) return;
      this.#rename();
      if (action === "kind") return make({ do: action, column, kind: value || null });
      if (action === "role") return make({ do: action, column, role: `${value}` });
      if (action === "case") return make({ do: action, column, matchCase: value === "apart" });
      this.close();
      make({ do: action === "remove" ? "removeColumn" : "addColumn", column });
      giveFocusBack();
    };
  }

  close() {
    this.#rename();
    [this.column, this.element.hidden] = [null, true];
  }

  #rename() {
    if (!this.#isNameTyped || this.column === null) return;
    this.#isNameTyped = false;
    this.make({ do: "write", row: -1, column: this.column, block: [[this.name.value]] });
  }

  /** @param {import("./sheet.js").EditorSheet} sheet @param {number} left @param {Wording} say */
  draw(sheet, left, say) {
    const column = this.column === null ? undefined : sheet.columns[this.column];
    this.element.hidden = !column;
    if (!column) return;
    /** @type {(action: string, values: string[], chosen: string | null, isOff?: (value: string) => boolean) => Html} */
    const choice = (action, values, chosen, isOff) => {
      const options = values.map((value) => {
        const state = `data-with="${value}" aria-pressed="${value === chosen}" ${isOff?.(value) ? "disabled" : ""}`;
        return button(action, escape(say(`${action}.${value || "guess"}`)), state);
      });
      return `<fieldset><legend>${escape(say(`${action}.title`))}</legend>${options.join("")}</fieldset>`;
    };
    const isTarget = column.role === "target";
    const parts = [
      choice("kind", ["", ...KINDS], column.isChosen ? column.kind : ""),
      column.matchCase === null ? "" : choice("case", ["apart", "same"], column.matchCase ? "apart" : "same"),
      choice("role", ROLES, column.role, (role) => isTarget && role !== "target"),
      isTarget ? `<p>${escape(say("stays_target"))}</p>` : "",
      `<footer>${button("insert", escape(say("insert_column")))}${button("remove", escape(say("remove_column")), sheet.width > 1 ? "" : "disabled")}</footer>`,
    ];
    setHtml(one(this.element, "div"), parts.join(""));
    one(this.element, "label span").textContent = say("name");
    this.element.ariaLabel = column.name;
    if (!this.#isNameTyped && this.name.value !== column.name) this.name.value = column.name;
    const room = (this.element.parentElement?.clientWidth ?? 0) - this.element.offsetWidth;
    this.element.style.left = `${clamp(left, 0, room)}px`;
  }
}
