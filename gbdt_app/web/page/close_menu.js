// On a phone the list of pages covers the page that was picked from it.
addEventListener("click", (event) => {
  const isPick = event.target instanceof Element && event.target.closest("[data-testid=stSidebarNavLink]");
  const closer = document.querySelector("[data-testid=stSidebarCollapseButton] button");
  if (isPick && innerWidth < 768 && closer instanceof HTMLElement) closer.click();
});
