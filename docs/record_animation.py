"""Record the READMEs' animations from the running app.

python -m docs.record_animation
"""

import io
from pathlib import Path
from typing import Any

from PIL import Image

from tests.browser.driver import HOW_TO_GET_CHROMIUM, App, chromium, server

FILES = {"en": "stage.gif", "zh-Hant": "stage.zh-Hant.gif"}
STEPS = 10  # from the start to the second update
FRAME_MS, MOTION_MS, READING_MS = 100, 700, 1500
# Each motion is paused and wound by hand, so a slow machine records the same frames.
NEXT_AND_PAUSE = """stage => {
    stage.querySelector('[data-do=next]').click();
    window.motions = stage.getAnimations({subtree: true});
    motions.forEach(motion => motion.pause());
}"""


def frames_of(app: Any) -> list[tuple[Image.Image, int]]:
    def still() -> Image.Image:
        return Image.open(io.BytesIO(app.page.screenshot(clip=app.stage.root.bounding_box()))).convert("RGB")

    app.stage.rest()
    frames = [(still(), READING_MS)]
    for _ in range(STEPS):
        app.stage.root.evaluate(NEXT_AND_PAUSE)
        for time in range(FRAME_MS, MOTION_MS, FRAME_MS):
            app.page.evaluate("time => motions.forEach(motion => (motion.currentTime = time))", time)
            frames.append((still(), FRAME_MS))
        app.page.evaluate("motions.forEach(motion => motion.finish())")
        app.stage.rest()
        frames.append((still(), READING_MS))
    return frames


def main() -> None:
    with server() as running, chromium() as browser:
        if browser is None:
            raise SystemExit(HOW_TO_GET_CHROMIUM)
        for language, name in FILES.items():
            app = App(browser, f"{running.url}/?lang={language}")
            app.press("ArrowRight")
            pictures, durations = zip(*frames_of(app), strict=True)
            # With one palette for all, a frame stores only what changed.
            palette = pictures[-1].quantize(128, Image.Quantize.FASTOCTREE)
            first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
            file = Path(__file__).with_name(name)
            first.save(file, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
            print(f"{name}: {file.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
