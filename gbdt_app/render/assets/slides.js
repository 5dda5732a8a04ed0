const deck = document.getElementById("deck");
const slides = [...deck.querySelectorAll(".slide")];
const isInApp = "openAt" in deck.dataset;
const MEMORY = "gbdt-lab-slide";
let current = 0;

// A crowded slide is laid out on a larger canvas and scaled down, so that nothing is clipped.
function fit(slide) {
  const content = slide.firstElementChild;
  const body = content.lastElementChild;
  const overflows = () =>
    body.scrollHeight > body.clientHeight + 2 ||
    [body, ...body.querySelectorAll(".beside > div")].some((box) => box.scrollWidth > box.clientWidth + 2);
  for (let scale = 0.96; scale > 0.3 && overflows(); scale -= 0.04) {
    content.style.width = content.style.height = `${100 / scale}%`;
    content.style.transform = `scale(${scale})`;
  }
}

function show(index, isGuessing) {
  slides[current].classList.remove("current", "guessing");
  current = Math.min(Math.max(index, 0), slides.length - 1);
  const slide = slides[current];
  const hides = isGuessing && "hideResults" in deck.dataset && slide.querySelector(".result") !== null;
  slide.classList.add("current");
  slide.classList.toggle("guessing", hides);
  slides.forEach((each) => (each.inert = each !== slide));
  document.getElementById("counter").textContent = `${current + 1} / ${slides.length}`;
}

function go(index, isGuessing) {
  show(index, isGuessing);
  if (isInApp) {
    sessionStorage.setItem(MEMORY, JSON.stringify([deck.dataset.openAt, slides[current].dataset.place]));
  }
}

function next() {
  if (slides[current].classList.contains("guessing")) slides[current].classList.remove("guessing");
  else if (current < slides.length - 1) go(current + 1, true);
}

function back() {
  go(current - 1, false);
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}

// The slide of the same stage whose round, class and split are closest.
function nearest(place) {
  const [stage, ...numbers] = place.split("-");
  const distances = slides.map((slide) => {
    const [ownStage, ...own] = slide.dataset.place.split("-");
    const apart = numbers.reduce((sum, number, at) => sum * 100 + Math.abs(number - (own[at] ?? 0)), 0);
    return (ownStage === stage ? 0 : 1e9) + apart;
  });
  return distances.indexOf(Math.min(...distances));
}

function firstSlide() {
  if (!isInApp) return 0;
  const [openedAt, lastShown] = JSON.parse(sessionStorage.getItem(MEMORY)) ?? [];
  return nearest(openedAt === deck.dataset.openAt ? lastShown : deck.dataset.openAt);
}

const actions = {
  ArrowRight: next, ArrowDown: next, PageDown: next, " ": next,
  ArrowLeft: back, ArrowUp: back, PageUp: back,
  Home: () => go(0, false), End: () => go(slides.length - 1, false), f: toggleFullScreen,
};
addEventListener("keydown", (event) => {
  if (!(event.key in actions) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  actions[event.key]();
});
deck.addEventListener("click", (event) => {
  ({ back, full: toggleFullScreen }[event.target.id] ?? next)();
  event.target.blur?.();
});
addEventListener("beforeprint", () => slides[current].classList.remove("guessing"));

function resize() {
  deck.style.transform = `scale(${Math.min(innerWidth / 1280, innerHeight / 720)})`;
}
addEventListener("resize", resize);
resize();
slides.forEach(fit);
show(firstSlide(), true);
