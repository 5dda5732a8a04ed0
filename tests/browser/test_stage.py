"""The stage, as hands and eyes meet it."""

import re
from itertools import combinations
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from gbdt_app.lesson.outline import Place
from gbdt_app.project import storage
from tests.browser.driver import AXE, ROOT
from tests.samples import AWKWARD, PROJECTS, awkward, lesson_of

PHONE = {"size": (390, 664), "has_touch": True, "is_mobile": True}
STILL = {"reduced_motion": "reduce"}
SEATS = """tree => [...tree.querySelectorAll('.member > .token, .dots circle')].map(member => {
    const { x, y, width, height } = member.getBoundingClientRect();
    const node = [...tree.querySelectorAll('.tray, .leaf')].find(node => {
        const box = node.getBoundingClientRect();
        return box.left < x && x + width < box.right && box.top < y && y + height < box.bottom;
    });
    const colour = member.parentElement.getAttribute('fill');
    return { path: node?.dataset.node, row: member.dataset.row, colour, area: width * height };
})"""
MOTIONS_AFTER = """(stage, key) => {
    dispatchEvent(new KeyboardEvent('keydown', { key }));
    return stage.getAnimations({ subtree: true }).map(each => each.effect.getComputedTiming().endTime);
}"""

BOXES = """nodes => Object.fromEntries(nodes.map(node => {
    const { left, top, right, bottom } = node.getBoundingClientRect();
    return [node.dataset.node, [left, top, right, bottom]];
}))"""
ANSWERS_ON_BRANCHES = """tree => [...tree.querySelectorAll('.answer span')].filter(answer => {
    const { left, right, top, height } = answer.getBoundingClientRect(), baseline = top + 0.75 * height;
    return [...tree.querySelectorAll('.flow')].some(flow => [left + 1, right - 1].some(x =>
        flow.isPointInStroke(new DOMPoint(x, baseline).matrixTransform(flow.getScreenCTM().inverse()))));
}).map(answer => answer.textContent)"""


def link(project, step):
    return f"/?{urlencode(storage.to_query(project) | {'step': step, 'lang': 'en'})}"


def rows_in(stage, path):
    stage.rest()
    return sorted(seat["row"] for seat in stage.tree.evaluate(SEATS) if seat["path"] == path)


@pytest.mark.parametrize(
    ("path", "options"),
    [
        ("/", {}),
        ("/", {"locale": "zh-TW", "size": (1920, 1080)}),
        ("/", PHONE),
        (link(PROJECTS["penguins"].with_settings(n_estimators=1), "story"), {}),
        (link(PROJECTS["penguins"].with_settings(n_estimators=1), "story"), PHONE),
        (link(PROJECTS["li-hang"].with_settings(n_estimators=2), "story"), {}),
    ],
)
def test_every_step_fits_its_screen(visit, path, options):
    stage = visit(path, **options, **STILL).stage
    faults = {code: stage.faults() for code in stage.walk()}
    assert len(faults) >= 13 and not any(faults.values()), faults


@pytest.mark.parametrize("name", ["li-hang-adaboost", "forest"])
def test_adaboost_and_a_forest_fit_too_and_a_heavy_row_is_a_large_token(visit, name):
    stage = visit(link(PROJECTS[name].with_settings(n_estimators=1), "start"), **STILL).stage
    weights, areas = lesson_of(name).node(Place(), 0).sizes(1), {}
    for code in stage.walk():
        assert not stage.faults(), code
        if code.startswith(("reweigh", "update")):
            areas = {int(seat["row"]): seat["area"] for seat in stage.tree.evaluate(SEATS)}
    each = [areas[row] / weights[row - 1] for row in areas if row < 10]  # 10 is a wider number
    assert len(set(weights)) > 1 and each == pytest.approx([each[0]] * len(each), rel=0.03)


def test_a_table_with_fewer_classes_takes_over_from_a_tree_full_of_tokens(visit):
    app = visit("/")
    app.stage.root.locator("[data-do=beat]").nth(2).click()
    app.select("example", "Weight (regression)")
    app.stage.button("Next").click()
    expect(app.stage.working).to_contain_text("71.2")
    assert not app.errors


def test_four_leaves_grow_as_boxes_in_full_view_and_no_question_moves(visit):
    stage, questions = visit("/?example=penguins&step=split", **STILL).stage, {}
    for code in stage.walk():
        assert not stage.faults(), code
        before, questions = questions, stage.tree.locator(".question").evaluate_all(BOXES)
        assert before.items() <= questions.items(), code
        for a, b in combinations(stage.tree.locator(".node").evaluate_all(BOXES).values(), 2):
            assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], code
        if code.startswith("outputs"):
            break
    assert len(questions) == 3 and stage.tree.evaluate(ANSWERS_ON_BRANCHES) == []


def test_a_long_formula_shows_its_result_and_neither_it_nor_a_why_crops_a_pane(visit):
    stage = visit(link(PROJECTS["huber-held-out"], "outputs-2"), **STILL).stage
    for path in "ny":
        stage.node(path).locator(".cover").press("Enter")
        expect(stage.working).to_contain_text("Leaf A" if path == "y" else "Leaf B")
        expect(stage.working.locator(".result:last-child").first).to_be_in_viewport(ratio=1)
        assert stage.faults() == []
    why = stage.working.locator("[data-do=why]").first
    why.click()
    expect(stage.table).to_be_hidden()
    assert stage.faults() == []
    stage.button("Next").click()
    stage.is_at("update-2-0-0")
    before = stage.table.bounding_box(), stage.chart.bounding_box()
    why.click()
    expect(stage.tree).to_be_hidden()
    assert (stage.table.bounding_box(), stage.chart.bounding_box()) == before


def test_a_phone_shows_the_storys_whole_table_at_full_width(visit):
    stage = visit("/", **PHONE | {"size": (390, 844)}, **STILL).stage
    legend, target = (stage.table.locator(name).bounding_box() for name in (".legend", "th.target"))
    assert legend["y"] + legend["height"] <= stage.root.locator(".controls").bounding_box()["y"]
    assert target["x"] + target["width"] == pytest.approx(legend["x"] + legend["width"], abs=2)


@pytest.mark.parametrize(
    ("project", "step", "kinds"),
    [
        ("article", "update-2", ["score", "prediction", "residual", "output", "start", "mean_loss"]),
        ("xgboost-regression", "split-2", ["gain", "similarity", "size"]),
        ("penguins", "outputs-1-1", ["mean_residual", "residual_sum", "hessian_sum"]),
    ],
)
def test_each_kind_of_figure_clicks_back_to_a_cell_of_the_table(visit, project, step, kinds):
    app = visit(f"/?example={project}&step={step}", **STILL)
    body = app.stage.working.locator(".body")
    for kind in kinds:
        app.stage.root.locator(f"[data-figure^='{kind}:']").first.click()
        for _ in range(25):
            expect(app.stage.working).to_have_attribute("aria-busy", "false")
            if "A cell of the table" in (working := body.inner_text()):
                break
            body.locator(
                ":is(.lab-tally, .math):last-of-type [data-figure], .lab-tally [data-figure]"
            ).evaluate_all(
                """(figures) => figures.find(each => !each.closest('.result:last-child')
                    && !each.dataset.figure.startsWith('setting')).click()"""
            )
        row, cell = re.search(r"Row (\d+) has (.*) under", working).groups()
        lit = app.stage.table.locator(f"tr[data-row='{row}'] .is-picked")
        expect(lit).to_have_text(cell)
        expect(lit).to_be_in_viewport()
        app.page.keyboard.press("Escape")


def test_a_leaf_a_question_a_row_and_a_term_answer(visit):
    stage = visit("/?step=outputs").stage
    stage.node("nn").click(position={"x": 5, "y": 30})
    expect(stage.working).to_contain_text("Leaf C: Favorite color ≠ Red; Age > 38")
    expect(stage.table.locator(".is-input")).to_have_text(["0.7", "0.3", "0.7", "−0.7"])
    stage.node("n").click()
    expect(stage.working).to_contain_text("halfway between 32 and 44")
    stage.chart.locator("[data-row='5']").hover()
    expect(stage.root.locator(".token.is-lit")).to_have_text(["5"] * 3)
    stage.chart.locator("[data-row='5']").dblclick()
    expect(stage.root.locator(".token.is-followed")).to_have_text(["5"] * 3)
    expect(stage.tree.locator(".on-way")).to_have_count(2)
    stage.button("log-odds").press("Enter")
    expect(stage.root.locator(".tip")).to_contain_text("0 means fifty-fifty")


@pytest.mark.parametrize("hand", ["mouse", "touch", "keyboard"])
def test_dragging_a_cut_moves_the_rows_and_using_it_rebuilds_the_model(visit, hand):
    app = visit("/?step=split-1-0-1", **(PHONE if hand == "touch" else {}))
    stage, handle = app.stage, app.stage.working.get_by_role("slider")
    handle.scroll_into_view_if_needed()
    assert rows_in(stage, "ny") == ["1", "5", "6"]
    start, track = handle.bounding_box(), stage.working.locator(".spots").bounding_box()
    x, y, to = start["x"], start["y"] + 10, track["x"] + track["width"] * (23 - 12) / (87 - 12)
    if hand == "mouse":
        app.page.mouse.move(x, y)
        app.page.mouse.down()
        app.page.mouse.move(to, y + 80, steps=4)
        app.page.mouse.up()
    elif hand == "touch":
        screen = app.context.new_cdp_session(app.page)
        for kind, points in [("Start", [x]), ("Move", [x - 25]), ("Move", [to]), ("End", [])]:
            touches = [{"x": point, "y": y} for point in points]
            screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    else:
        stage.working.get_by_role("textbox").press("Tab")
        handle.press("ArrowLeft")
    expect(stage.working).to_contain_text("gain ≈0.1333; the best is 0.3")
    assert (rows_in(stage, "ny"), rows_in(stage, "nn")) == (["1", "6"], ["2", "3", "5"])
    getattr(stage.button("Use my cut"), "tap" if hand == "touch" else "dblclick")()
    expect(stage.node("n")).to_have_text(re.compile(r"Age ≤ 23\?Your split"))
    app.press("PageDown")
    expect(stage.node("nn")).to_contain_text("γ = −0.2")


def test_a_typed_cut_needs_no_enter_and_can_be_undone(visit):
    app = visit("/?step=split")
    stage, field = app.stage, app.stage.working.get_by_role("textbox")
    stage.table.get_by_role("button", name="Age").click()
    for typed, problem in [("500", "cannot be used here"), ("1,5", "Type a number")]:
        field.fill(typed)
        expect(stage.working).to_contain_text(problem)
        expect(stage.button("Use my cut")).to_be_disabled()
    field.fill("30")
    stage.button("Use my cut").click()
    expect(stage.sentence).to_contain_text("You chose “Age ≤ 30?”")
    stage.button("Undo my cut").click()
    expect(stage.node("")).to_have_text("Favorite color = Red?was Age ≤ 30?")


def test_dots_are_in_true_proportion_to_the_counts_beside_them(visit):
    stage = visit("/?example=penguins&step=outputs").stage
    stage.rest()
    seats, areas, counts = stage.tree.evaluate(SEATS), [], []
    for tally in stage.tree.locator("[data-count]").all():
        path, colour = tally.evaluate(
            """each => [each.closest('[data-node]').dataset.node,
                each.firstChild.style.getPropertyValue('--colour')]"""
        )
        areas.append(sum(seat["area"] for seat in seats if (seat["path"], seat["colour"]) == (path, colour)))
        counts.append(int(tally.inner_text()))
    assert counts == [3, 139, 1, 8, 5, 67, 121]
    assert [344 * area / sum(areas) for area in areas] == pytest.approx(counts, rel=0.01)


def test_rows_travel_for_at_most_700_ms_and_not_at_all_if_asked(visit):
    app = visit()
    app.stage.rest()
    for key in ["ArrowRight"] * 2 + ["ArrowRight", "ArrowLeft", "ArrowRight"] * 5 + ["End"]:
        assert max(app.stage.root.evaluate(MOTIONS_AFTER, key), default=0) <= 700
    app = visit("/?step=residuals")
    app.stage.rest()
    for setting, moves in [("no-preference", True), ("reduce", False)]:
        app.page.emulate_media(reduced_motion=setting)
        for key, path, rows in [("ArrowRight", "y", "4"), ("ArrowLeft", "", "123456")]:
            motions = app.stage.root.evaluate(MOTIONS_AFTER, key)
            assert (len(motions) >= 6 if moves else motions == []) and rows_in(app.stage, path) == list(rows)


def test_users_text_stays_text_in_every_pane(visit):
    name = "".join(AWKWARD[1:3] + AWKWARD[6:8]) + '"$&{gain}'
    app = visit(link(awkward(name), "story"), **STILL)
    for code in app.stage.walk():
        expect(app.stage.root.locator("img")).to_have_count(0)
        if code.startswith("outputs"):
            assert f"{name} = {name}?".split() == app.stage.node("").inner_text().split()
            assert all(
                name in pane.text_content() for pane in (app.stage.table, app.stage.chart, app.stage.working)
            )
    assert not any(request.endswith("/x") for request in app.requests)


@pytest.mark.parametrize(("scheme", "path"), [("light", "/"), ("dark", link(PROJECTS["messy"], "outputs-5"))])
def test_axe_finds_nothing_serious(visit, scheme, path):
    if not (axe := ROOT / "node_modules/axe-core/axe.min.js").exists():
        pytest.skip("needs axe-core: run `make lint`")
    app, found = visit(path, scheme=scheme, **STILL), {}
    app.page.add_script_tag(path=axe)
    for code in app.stage.walk():
        if not code.startswith(("split-2", "residuals-2", "outputs-2", "update-2", "new-2", "new-3")):
            if code.startswith("update"):
                app.stage.working.locator("[data-do=why]").last.click()
                app.settle()
            found[code] = app.stage.root.evaluate(AXE)
    assert len(found) >= 4 and not any(found.values()), found


@pytest.mark.parametrize("following", ["", "&row=20"])
def test_the_table_turns_to_a_nodes_rows_when_none_is_in_sight(visit, following):
    app, lesson = visit(f"/?example=penguins&step=outputs-1-2{following}", **STILL), lesson_of("penguins")
    leaves = [lesson.node(Place("outputs", 1, 2), node) for node in lesson.trace.rounds[0][2].leaves()]
    assert max(leaf.rows[0] for leaf in leaves) > 60  # the table is sorted by species
    for leaf in leaves:
        app.stage.node(leaf.path).locator(".cover").press("Enter")
        app.settle()
        lit = app.stage.lit_rows()
        assert lit and {*lit} <= {*map(lesson.rows.id, leaf.rows)}, leaf.path


def test_the_key_to_the_dots_keeps_clear_of_the_root(visit):
    stage = visit("/?example=penguins&step=split-5-0-1", **STILL).stage
    stage.rest()
    key, root = stage.tree.locator(".scale").bounding_box(), stage.node("").bounding_box()
    assert key["x"] + key["width"] < root["x"]


def test_a_run_has_a_bar_that_waits_a_moment_and_goes_with_it(visit):
    app = visit("/?example=penguins&step=outputs")
    app.page.evaluate(
        """() => {
            const app = document.querySelector('.stApp');
            window.bars = () => document.getAnimations().filter(each => each.animationName === 'lab-working');
            window.delays = [];
            new MutationObserver(() => delays.push(...bars().map(each => each.effect.getTiming().delay)))
                .observe(app, {attributeFilter: ['data-test-script-state']});
        }"""
    )
    app.go("Convergence")
    assert {*app.page.evaluate("delays")} == {600}
    assert app.page.evaluate("bars().length") == 0
