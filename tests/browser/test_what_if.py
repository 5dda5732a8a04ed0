"""Changing the lesson on the stage, and seeing what that did."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from benchmarks.workloads import TARGET, titanic_like_table
from gbdt_app.project import Project, storage
from gbdt_app.project.examples import example
from gbdt_app.project.opening import project_from
from gbdt_app.tables import Table, read_table
from gbdt_engine import Settings
from tests.browser.test_stage import BOXES, PHONE, STILL, link

RATE_LINE = "Learning rate 0.8 → 0.3. Tree 1 is the same. Tree 2 now starts with “Favorite color = Green?”"
# Walks to the end, and at each step of a finished tree counts the leaves that are wholly in sight.
LEAVES_IN_SIGHT = """async stage => {
    const counts = [], frame = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    while (!stage.dataset.step.startsWith('model')) {
        const step = stage.dataset.step;
        if (!/^(split|residuals|story|start)/.test(step)) {
            await frame(), await frame();
            const room = stage.querySelector('.line-scroller').getBoundingClientRect();
            const isInside = each => {
                const { left, top, right, bottom } = each.getBoundingClientRect();
                const size = parseFloat(getComputedStyle(each).fontSize);
                return size >= 13 && left >= room.left - 1 && right <= room.right + 1
                    && top >= room.top - 1 && bottom <= Math.min(room.bottom + 1, innerHeight);
            };
            const inSight = kind => [...stage.querySelectorAll(kind)].filter(isInside).length;
            counts.push([step, inSight('.line.leaf:has(.output [data-figure])'), inSight('.fork')]);
        }
        const skip = step.startsWith('residuals') && stage.querySelector('.stages :nth-last-child(2)');
        (skip || stage.querySelector('.controls [data-do=next]')).click();
        while (stage.dataset.step === step) await frame();
    }
    return counts;
}"""


def line(app):
    return app.stage.root.locator("[data-change]")


def cell(app, key):
    return app.stage.table.locator(f"[data-key='{key}']")


def titanic(visit, leaves, rounds=12, **options):
    table = read_table(titanic_like_table().to_csv(index=False).encode(), "titanic.csv").table
    project = project_from(table, Settings(max_leaf_nodes=leaves, n_estimators=rounds), TARGET)
    app = visit("/data", **STILL, **options)
    app.upload("titanic.json", storage.to_file(project))
    app.go("Walkthrough")
    return app


def test_a_slider_shows_its_difference_which_can_be_flipped_explained_and_undone(visit, far_url):
    app = visit("/?step=update-2", far_url, **STILL)
    stage, root = app.stage, app.stage.node("")
    app.type("learning_rate", "0.3")
    expect(line(app)).to_contain_text(RATE_LINE)
    expect(root).to_have_text("Favorite color = Green?was Age ≤ 65.5?")
    expect(stage.chart.locator(".js-line[style*=dasharray]")).to_have_count(6)
    expect(stage.tree.locator(".thumbnail.changed")).to_have_count(1)
    stage.button("Before").dblclick()
    expect(root).to_have_text("Age ≤ 65.5?")
    expect(stage.sentence).to_contain_text("0.8")
    stage.button("After").click()
    expect(stage.sentence).to_contain_text("0.3")
    line(app).get_by_text("Learning rate").click()
    stage.is_at("split-2-0-0")
    stage.working.get_by_text("≈0.2613").click()
    expect(stage.working).to_contain_text("From the model before your change")
    expect(stage.table.locator("tr[data-row='4'] s")).to_have_text(["0.1", "−0.1"])
    assert stage.faults() == []
    stage.button("Undo").dblclick()
    expect(line(app)).to_be_hidden()
    expect(root).to_have_text("Age ≤ 65.5?")
    expect(app.control("learning_rate").locator("[type=text]")).to_have_value("0.8")


def test_one_drag_and_one_run_of_keys_are_each_one_change(visit):
    app = visit("/?step=update", **STILL)
    slider = app.control("learning_rate").get_by_role("slider")
    box, mouse = slider.bounding_box(), app.page.mouse
    mouse.move(box["x"] + 0.8 * box["width"], box["y"] + 8)
    mouse.down()
    for share in (0.6, 0.4, 0):
        mouse.move(box["x"] + share * box["width"], box["y"] + 8)
        app.settle()
    mouse.up()
    expect(line(app)).to_contain_text("Learning rate 0.8 → 0.01.")
    slider.evaluate("slider => slider.focus()")
    for key in ("End", "ArrowLeft"):
        app.page.keyboard.press(key)
    expect(line(app)).to_contain_text("→ 0.95.")
    app.stage.is_at("update-1-0-0")
    app.page.keyboard.press("PageDown")
    app.stage.is_at("residuals-2-0-0")


def test_a_cell_is_edited_in_place_and_the_edit_is_the_data_pages(visit, far_url):
    app = visit("/?step=outputs", far_url, **STILL)
    cell(app, "3:1").click()
    expect(app.stage.table).to_contain_text("Following row 3")
    app.keys("\n60")
    app.stage.button("Next").click()  # with no Enter
    expect(line(app)).to_contain_text(
        "Row 3, Age: 44 → 60. Tree 1 now asks “Age ≤ 46?” where it asked “Age ≤ 38?”."
    )
    app.stage.is_at("update-1-0-0")
    app.stage.button("Before").click()
    expect(cell(app, "3:1").or_(app.stage.table.locator("[data-cell='cell:0:1:3']")).first).to_have_text("44")
    app.stage.button("Undo").click()
    expect(app.chosen("example")).to_have_text("Who likes sci-fi?")
    cell(app, "2:2").dblclick()
    app.stage.root.locator(".cell-editor").get_by_text("Red").click()
    expect(line(app)).to_contain_text("Green → Red")
    app.settle()
    app.page.reload()
    expect(cell(app, "2:2")).to_have_text("Red")
    app.go("Data")
    expect(app.cell(1, 2)).to_have_text("Red")


def test_rows_are_added_and_removed_and_cells_reached_by_keyboard(visit):
    app = visit("/?step=residuals", **STILL)
    app.stage.button("+ Row").dblclick()
    expect(app.stage.root.locator(".cell-editor input")).to_be_focused()
    expect(line(app)).to_contain_text("Row 7 added as a copy.")
    app.keys("Yes\n")
    expect(line(app)).to_contain_text("Row 7, Likes popcorn: No → Yes.")
    app.stage.button("Remove it").dblclick()
    expect(line(app)).to_contain_text("Row 7 removed.")
    app.page.keyboard.press("Tab")
    app.stage.button("Row 2").focus()
    for key in ("ArrowRight", "ArrowRight", "ArrowDown", "Enter", "9", "Enter"):
        app.page.keyboard.press(key)
    expect(line(app)).to_contain_text("Row 3, Age: 44 → 9.")
    expect(cell(app, "3:1")).to_be_focused()
    app.page.keyboard.press("ControlOrMeta+z")
    expect(cell(app, "3:1")).to_have_text("44")


def test_an_edit_that_stops_training_keeps_the_picture_and_says_why_at_the_cell(visit):
    app = visit("/?step=residuals", **STILL)
    for row in (3, 4):
        cell(app, f"{row}:3").dblclick()
        app.keys("Yes\n")
        app.settle()
    problem = app.stage.root.locator(".cell-problem")
    expect(problem).to_contain_text("only one value")
    edited, said = cell(app, "4:3").bounding_box(), problem.bounding_box()
    assert (said["x"], said["y"]) == pytest.approx((edited["x"], edited["y"] + edited["height"]), abs=2)
    expect(cell(app, "4:3")).to_have_text("Yes")
    expect(app.stage.tree).to_contain_text("−0.8")
    app.stage.button("Undo").click()
    expect(cell(app, "4:3")).to_have_text("No")
    expect(problem).to_be_hidden()


def test_a_phone_has_the_sliders_on_the_stage_and_edits_by_a_double_tap(visit):
    app = visit("/?step=model", **PHONE, **STILL)
    stage = app.stage
    expect(stage.root.locator(".stage-settings").get_by_role("slider")).to_have_count(3)
    cell(app, "new:1").scroll_into_view_if_needed()
    box = cell(app, "new:1").bounding_box()
    app.tap(box["x"] + 10, box["y"] + 10, (0, 0.2))
    app.keys("70\n")
    expect(line(app)).to_contain_text("New row, Age: 25 → 70.")
    stage.button("Other settings").tap()
    stage.root.get_by_label("Method", exact=True).select_option("forest")
    expect(line(app)).to_contain_text("→ Random forest")
    expect(stage.root.locator(".stage-settings > .lab-settings").get_by_role("slider")).to_have_count(2)
    assert stage.faults() == []


def test_full_screen_has_the_sliders_and_outlasts_a_slow_fit(visit):
    app = visit("/?example=penguins&step=outputs", **STILL)
    field = app.stage.root.locator("[data-setting=n_estimators] [type=text]")
    expect(field).to_be_hidden()
    app.press("f")
    field.fill("400")
    field.press("Enter")
    expect(line(app)).to_contain_text("380 more rounds follow", timeout=90_000)
    assert app.page.evaluate("document.fullscreenElement?.matches('.lab-stage')")


@pytest.mark.parametrize(("leaves", "is_full_screen"), [(8, False), (24, False), (32, True)])
def test_every_leaf_of_every_round_of_titanic_is_inside_its_pane(visit, leaves, is_full_screen):
    app = titanic(visit, leaves)
    app.type("learning_rate", "0.2")  # the line that says so takes some of the room
    app.stage.button("Next").click()
    if is_full_screen:
        app.press("f")
    counts = app.stage.root.evaluate(LEAVES_IN_SIGHT)
    assert len(counts) == 2 * 12 + 3
    assert [each for each in counts if each[1:] != [leaves, leaves - 1]] == []


def test_a_tree_on_its_side_grows_in_place_and_no_two_labels_meet(visit):
    app = titanic(visit, 12, rounds=1)
    stage, questions = app.stage, {}
    for code in stage.walk():
        assert not stage.faults(), code
        if code.startswith(("split", "outputs")):
            before, questions = questions, stage.tree.locator(".fork").evaluate_all(BOXES)
            assert all(questions[path][:2] == box[:2] for path, box in before.items()), code
            for a, b in combinations(stage.tree.locator(".fork, .line").evaluate_all(BOXES).values(), 2):
                assert min(a[2], b[2]) <= max(a[0], b[0]) or min(a[3], b[3]) <= max(a[1], b[1]) + 0.2, code
        if code.startswith("outputs"):
            break
    assert len(questions) == 11
    for leaf in stage.tree.locator(".line").all():
        marks = leaf.locator("[data-count]").evaluate_all("marks => marks.map(each => +each.dataset.count)")
        assert sum(marks) == int(leaf.locator(".count").inner_text())
    # The table shows the columns that the clicked leaf's rule asks about.
    stage.button("Leaf L").click(position={"x": 5, "y": 5})
    expect(stage.working).to_contain_text("Leaf L")
    asked = re.findall(r"[A-Za-z]{3,}(?= [≤>=≠]| is)", stage.working.locator(".heading").inner_text())
    assert asked and set(asked) <= set(stage.table.locator("th").all_inner_texts())


def test_a_larger_tree_scrolls_up_and_down_to_the_leaf_in_hand(visit):
    project = example("overfit").with_settings(n_estimators=4, max_leaf_nodes=48, validation_fraction=0)
    stage = visit(link(project, "outputs-4"), **STILL).stage
    stage.rest()
    expect(stage.tree.locator(".in-hand")).to_be_in_viewport(ratio=0.95)
    last = stage.tree.locator(".leaf").last
    last.locator(".cover").click(position={"x": 5, "y": 5})
    expect(stage.working).to_contain_text(f"Leaf {last.locator('.letter').inner_text()}:")
    assert stage.faults() == []


def test_a_click_on_an_output_outlines_its_own_leaf(visit):
    stage = visit("/?step=outputs", **STILL).stage
    stage.node("nn").locator(".output [data-figure]").click()
    expect(stage.tree.locator(".in-hand")).to_have_attribute("data-node", "nn")


@pytest.mark.parametrize("name", ["article", "overfit", "penguins", "outlier"])
def test_all_that_the_ending_says_is_in_sight_also_beside_a_comparison(visit, name):
    app = visit(f"/?example={name}&step=model", **STILL)
    for _ in range(2):
        app.stage.rest()
        app.page.wait_for_function(
            "body => body.scrollHeight <= body.clientHeight + 1",
            arg=app.stage.working.locator(".body").element_handle(),
        )
        assert app.stage.faults() == []
        app.type("learning_rate", "0.45")


def test_any_tree_of_the_running_total_opens(visit):
    stage = visit("/?example=overfit&step=model", **STILL).stage
    plot = stage.tree.get_by_role("slider")
    box = plot.bounding_box()
    plot.hover(position=(middle := {"x": box["width"] * 29.5 / 60, "y": 20}))
    expect(stage.tree.locator(".totals-foot")).to_contain_text("Tree 30: ")
    plot.click(position=middle)
    stage.is_at("update-30-0-0")


def test_hidden_results_stay_hidden_in_the_opening_and_under_play(visit):
    app = visit("/present")
    stage = app.stage
    stage.button("Play").focus()
    for key in ("Tab", "Tab", "Space"):
        app.page.keyboard.press(key)
    expect(stage.button("Hide results")).to_have_attribute("aria-pressed", "true")
    expect(stage.chart.locator(".mover")).to_have_count(0)
    for _ in range(2):
        app.press("p")
        stage.is_at("start-1-0-0")
        expect(stage.button("Show")).to_be_visible()
        expect(stage.button("Pause")).to_have_count(0)
    app.press("ArrowRight")
    expect(stage.sentence).to_contain_text("0.7")
    app.press("f")
    app.page.wait_for_function("() => document.fullscreenElement")


def test_tokens_hide_neither_each_other_in_the_cut_nor_the_charts_labels(visit):
    table = Table.of({"x": [1, 1, 1, 2, 2.1, 9, 9, 50], "a long name for the target": list("aaaaabbb")})
    project = Project(table, table.names[1], Settings(n_estimators=2, learning_rate=1))
    stage = visit(link(project, "split"), **STILL).stage
    boxes = "each => each.map(one => one.getBoundingClientRect().toJSON())"

    def meet(a, b):
        across, down = (
            min(a[end], b[end]) - max(a[start], b[start])
            for start, end in (("left", "right"), ("top", "bottom"))
        )
        return across > 1 and down > 1

    tokens = stage.working.locator(".spots .token").evaluate_all(boxes)
    assert len(tokens) == 8 and not any(meet(*pair) for pair in combinations(tokens, 2))
    cut = stage.working.locator(".handle").bounding_box()["x"]
    assert sum(token["right"] - 2 < cut for token in tokens) == 5
    for code in stage.walk():
        labels, rows = (stage.chart.locator(name).evaluate_all(boxes) for name in (".goals span", ".token"))
        assert not any(meet(label, row) for label in labels for row in rows), code


def test_on_a_phone_a_tree_on_its_side_keeps_its_height_beside_a_why_view(visit):
    app = visit("/?example=overfit&step=split-1-0-1", **PHONE, **STILL)
    expect(app.stage.tree).to_have_attribute("data-form", "lines")
    height = app.stage.tree.bounding_box()["height"]
    app.stage.button("Why this split?").tap()
    expect(app.stage.working).to_contain_text("Gain")
    assert app.stage.tree.bounding_box()["height"] == height
