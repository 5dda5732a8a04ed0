// Every step rewrites the address. That can wait until the step is painted, or the reader acts again,
// and only a change of page deserves an entry in the browser's history.
const pushState = history.pushState.bind(history);
let newAddress = null;
const writeAddress = () => {
  if (newAddress) history.replaceState(...newAddress);
  newAddress = null;
};
history.pushState = (state, title, url) => {
  writeAddress();
  if (new URL(url, location.href).pathname !== location.pathname) return pushState(state, title, url);
  newAddress = [state, title, url];
  setTimeout(writeAddress, 200);
};
for (const action of ["pointerdown", "keydown", "click"]) addEventListener(action, writeAddress, true);
addEventListener("popstate", () => (newAddress = null));
