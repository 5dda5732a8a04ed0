// Writes the address in place. Streamlit's own way would add to the browser's history at every change.
const APART_MS = 150; // browsers refuse a flood of changes, and a step's first frames come first

/** @typedef {{ query: Record<string, string>, hasStage: boolean, visit: string, jumps: number }} Page */
/** @type {Page | undefined} The address shows this page. */
let page;
/** @type {Bookmark | null} */
let bookmark = null;
let due = 0;

function write() {
  due = 0;
  const fields = Object.entries({ ...page?.query, ...(page?.hasStage ? bookmark : null) });
  const given = fields.filter(([, value]) => value !== null && value !== "story-1-0-0");
  const search = `?${new URLSearchParams(given.map(([name, value]) => [name, `${value}`]))}`;
  if (search === location.search) return;
  history.replaceState(history.state, "", search);
  // A host that frames the app, as Community Cloud does, shows the address that it is told.
  if (parent !== window)
    parent.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: search }, "*");
}

/** @param {Event} event */
function follow(event) {
  bookmark = /** @type {CustomEvent} */ (event).detail;
  due ||= setTimeout(write, APART_MS);
}

/** @type {Page | undefined} The server sent this page last. */
let latest;

/** @param {Component} component */
export default function ({ data }) {
  show((latest = data));
}

/** @param {Page} data */
function show(data) {
  // Until the browser's own tables are restored, the server may be showing another. An embed keeps none.
  const visit = "controls" in data.query ? data.visit : window.gbdtLabStorage?.visit;
  if (data !== latest) return;
  if (!visit) return void setTimeout(show, 20, data);
  if (data.visit !== visit) return;
  // When the server moves the reader, as to another table, the stage's last place is no longer theirs.
  if (page && page.jumps !== data.jumps) bookmark = null;
  page = data;
  if (document.documentElement.lang !== data.query.lang) document.documentElement.lang = data.query.lang;
  if (!data.hasStage) bookmark = null;
  addEventListener("lab-bookmark", follow);
  write();
}
