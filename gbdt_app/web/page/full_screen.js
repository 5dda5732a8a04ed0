// A click on the QR code fills the screen with it, and another brings the page back.
addEventListener("click", (event) => {
  const code = event.target instanceof Element && event.target.closest(".lab-qr");
  if (code) void (document.fullscreenElement ? document.exitFullscreen() : code.requestFullscreen?.());
});
