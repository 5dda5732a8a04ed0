// A panel that opens below the fold looks like a click that did nothing, so the page scrolls to it.
const HEADER_HEIGHT = 68;
const GIVE_UP_MS = 5000;

const reveal = (opener) => {
  const panel = opener.closest("details") ?? document.querySelector(".st-key-opened-panel");
  if (!panel || !opener.isConnected) return;
  const hidden = panel.getBoundingClientRect().bottom + 16 - innerHeight;
  const distance = Math.min(hidden, opener.getBoundingClientRect().top - HEADER_HEIGHT);
  const page = opener.closest(".stMain");
  const behavior = matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth";
  if (distance > 0) page.scrollTo({ top: page.scrollTop + distance, behavior });
};

// A panel fills in piece by piece, so it is followed until the reader acts again.
let growth;
let timer;
const stopFollowing = () => growth?.disconnect();
for (const action of ["pointerdown", "keydown", "wheel"]) {
  addEventListener(action, stopFollowing, { capture: true, passive: true });
}
const followIfOpening = (event) => {
  if (event.type === "keydown" && !["Enter", " "].includes(event.key)) return;
  const opener = event.target.closest?.(".stMain :is(summary, [class*=st-key-panel-step] button)");
  if (!opener || opener.matches("[open] > summary, [aria-checked=true]")) return;
  stopFollowing();
  clearTimeout(timer);
  growth = new ResizeObserver(() => reveal(opener));
  growth.observe(opener.closest(".stMainBlockContainer"));
  timer = setTimeout(stopFollowing, GIVE_UP_MS);
};
for (const action of ["click", "keydown"]) addEventListener(action, followIfOpening, true);
