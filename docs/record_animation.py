"""Record the READMEs' animations from the running app.

python -m docs.record_animation
"""

import io
from pathlib import Path
from typing import Any

from PIL import Image

from tests.browser.driver import HOW_TO_GET_CHROMIUM, App, chromium, server

FILES = {"en": "stage.gif", "zh-Hant": "stage.zh-Hant.gif"}
CONTROLS = "learning_rate.max_leaf_nodes.n_estimators"  # an embed has its sliders on the stage
STEPS = 9  # from the start to the second tree's outputs
RATE_STOPS = 10  # from 0.8 down to 0.3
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

    def settled() -> Image.Image:
        app.settle()
        app.stage.rest()
        return still()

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
    slider = app.stage.root.locator("[data-setting=learning_rate] [type=range]")
    for _ in range(RATE_STOPS // 2):  # The slider sends nothing until its `change` event.
        slider.evaluate("slider => (slider.stepDown(2), slider.dispatchEvent(new Event('input')))")
        frames.append((still(), 2 * FRAME_MS))
    slider.dispatch_event("change")
    frames.append((settled(), 2 * READING_MS))
    for control in ("[data-with=before]", "[data-with=after]", "p button"):
        app.stage.root.locator(f"[data-change] {control}").click()
        frames.append((settled(), READING_MS))
    return [*frames, (still(), 2 * READING_MS)]


def main() -> None:
    with server() as running, chromium() as browser:
        if browser is None:
            raise SystemExit(HOW_TO_GET_CHROMIUM)
        for language, name in FILES.items():
            app = App(browser, f"{running.url}/?lang={language}&controls={CONTROLS}", size=(1024, 660))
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
