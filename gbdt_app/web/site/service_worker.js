// Serves the stored page when the network is gone. It asks the network first, so that a new export shows at once.
// The page takes its own parts from the cache, in `files.js`.
const PATIENCE_MS = 4000;
const folder = new URL(".", location.href).pathname;

/** @param {Request} request */
async function answer(request) {
  const fresh = fetch(request, { cache: "no-cache" });
  const stored = await caches.match("index.html", { cacheName: `gbdt-lab ${folder}` });
  if (!stored) return fresh;
  const tooLate = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, stored));
  return Promise.race([fresh.catch(() => stored), tooLate]);
}

// Other pages may lie in the same folder, and they are left alone.
addEventListener("fetch", (/** @type {any} */ event) => {
  const isThePage = [folder, `${folder}index.html`].includes(new URL(event.request.url).pathname);
  if (isThePage && event.request.mode === "navigate") event.respondWith(answer(event.request));
});
