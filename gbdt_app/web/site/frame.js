// What stands around a site's page: the navigation, the sidebar and the messages.
import { all, append, escape, hit, one, setHtml } from "../shared/dom.js";
import { drawWidgets } from "./widgets.js";

const WIDE = matchMedia("(min-width: 900px)");

export class PageFrame {
  /** @param {string[]} pages @param {boolean} isEmbed @param {import("./widgets.js").Actions} actions */
  constructor(pages, isEmbed, actions) {
    this.pages = pages;
    this.actions = actions;
    document.body.classList.toggle("is-embed", isEmbed);
    this.sidebar = append(
      document.body,
      `<aside class="lab-sidebar"><p class="brand"></p><fieldset></fieldset><div class="widget-column"></div></aside>`,
    );
    const rest = append(
      document.body,
      `<div class="lab-site"><header><button type="button" class="menu">☰</button><nav></nav><a class="last-work" hidden></a></header>
        <div class="messages widget-column" role="alert"></div><main class="widget-column"></main></div>`,
    );
    this.header = one(rest, "header");
    this.messages = one(rest, ".messages");
    this.main = one(rest, "main");
    this.settings = one(this.sidebar, "fieldset");
    const menu = (this.menu = one(rest, ".menu"));
    const show = (/** @type {boolean} */ isShown) =>
      (menu.ariaExpanded = `${!(this.sidebar.hidden = !isShown)}`);
    (WIDE.onchange = () => show(WIDE.matches && !isEmbed))();
    menu.onclick = () => show(this.sidebar.hidden === true);
    // On a narrow screen the sidebar covers the page, and the tap that closes it must do nothing else.
    append(document.body, `<div class="lab-backdrop"></div>`).onclick = () => show(false);
    one(rest, "nav").onclick = (event) => {
      const page = hit(event, "a")?.dataset.page;
      if (page) event.preventDefault();
      if (page) actions.go(page);
    };
    addEventListener("pointerdown", ({ target }) => {
      for (const popover of all(rest, ".widget-popover[open]"))
        if (!popover.contains(/** @type {Node} */ (target))) popover.removeAttribute("open");
    });
  }

  /** @param {(key: string) => string} say @param {string} shown @param {string} lastWork is an address, or empty */
  drawWords(say, shown, lastWork) {
    const offer = one(this.header, ".last-work");
    Object.assign(offer, { href: lastWork, hidden: !lastWork });
    setHtml(offer, escape(say("go_on")));
    document.title = say("app_name");
    this.main.dataset.page = shown;
    this.menu.ariaLabel = this.menu.title = say("controls.settings");
    setHtml(one(this.sidebar, ".brand"), `<b>${escape(say("app_name"))}</b>${escape(say("tagline"))}`);
    const link = (/** @type {string} */ page) =>
      `<a href="#page=${page}" data-page="${page}" ${page === shown ? 'aria-current="page"' : ""}>${escape(say(`page.${page}`))}</a>`;
    setHtml(one(this.header, "nav"), this.pages.map(link).join(""));
  }

  /** @param {Frame} frame */
  draw({ underSettings, messages }) {
    drawWidgets(one(this.sidebar, ".widget-column"), underSettings, this.actions);
    drawWidgets(this.messages, messages, this.actions);
  }

  /** @param {string} text @param {string} label is that of a button which loads the page again */
  warn(text, label) {
    const warning = { type: "Text", html: `<p class="lab-text warning">${escape(text)}</p>` };
    const items = [warning, { type: "Button", label }];
    const box = /** @type {Widget} */ ({ type: "Box", key: "off", layout: "line", is_centred: true, items });
    drawWidgets(this.messages, [box], { ...this.actions, act: () => location.reload() });
  }
}
