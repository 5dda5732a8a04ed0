// On a phone the sidebar covers the page, so it closes when a page is picked from it or the rest is tapped.
// Streamlit would let that tap through to the page as well, so a backdrop on the sidebar takes it instead.
const SIDEBAR_COVERS = "(max-width: 768px)";

document.head.appendChild(document.createElement("style")).textContent = `@media ${SIDEBAR_COVERS} {
  .stSidebar[data-collapsed=false]::before {
    content: ""; position: absolute; top: 0; left: 100%; width: 100vw; height: 100%;
    background: rgb(0 0 0 / 0.25); cursor: pointer; -webkit-tap-highlight-color: transparent;
  }
}`;

/** @param {MouseEvent} event */
const isOnBackdrop = ({ target, clientX }) =>
  target instanceof Element &&
  target.matches(".stSidebar") &&
  clientX >= target.getBoundingClientRect().right;

// Streamlit would close the sidebar at the press, and the release would then land on the page.
addEventListener("mousedown", (event) => isOnBackdrop(event) && event.stopPropagation(), true);

addEventListener("click", (event) => {
  const isPick = event.target instanceof Element && event.target.closest("[data-testid=stSidebarNavLink]");
  const closer = document.querySelector("[data-testid=stSidebarCollapseButton] button");
  if ((isPick || isOnBackdrop(event)) && matchMedia(SIDEBAR_COVERS).matches && closer instanceof HTMLElement)
    closer.click();
});
