"""Every view of the demo's report, driven in a browser and compared with the tables."""

from itertools import combinations
from urllib.parse import parse_qsl

import pytest

from collegia._utils.storage import read_json
from collegia.tables.affinity import MISSING_COLLABORATIONS, RESEARCHERS
from collegia.tables.communities import COMMUNITIES, filter_by_method
from collegia.tables.corpus import AUTHORS, AUTHORSHIPS, PAPERS
from collegia.tables.diachronic import MATCHES
from collegia.tables.graphs import EDGES
from collegia.tables.topics import TOPIC_WORDS, TOPICS

GET_BOXES = "(all) => all.map((element) => element.getBoundingClientRect().toJSON())"
# Scan the map's rows downwards from its centre, and return a point whose tooltip contains `text`.
FIND_POINT = """(text) => {
  const map = document.getElementById("map");
  const { left, top, width, height } = map.getBoundingClientRect();
  for (let y = top + height / 2; y < Math.min(top + height, innerHeight); y += 20) {
    for (let x = left + width / 2; x < left + width; x += 3) {
      map.dispatchEvent(new PointerEvent("pointermove", { clientX: x, clientY: y }));
      const tooltip = document.getElementById("tooltip");
      if (!tooltip.hidden && tooltip.innerText.includes(text)) return [x, y];
    }
  }
}"""


@pytest.fixture(scope="module")
def names(demo_data):
    return demo_data.read_table(AUTHORS).set_index("author_id")["name"]


def get_parameters(driver):
    return dict(parse_qsl(driver.get_route().partition("?")[2]))


def click_on_map(driver, tooltip_text):
    driver.page.mouse.click(*driver.page.evaluate(FIND_POINT, tooltip_text))
    driver.wait_until_rendered()


def test_the_overview_shows_the_counts_and_events(driver, demo_data):
    driver.click_element("nav >> text=Overview")
    counts = [len(demo_data.read_table(table)) for table in (PAPERS, AUTHORS, EDGES)]
    assert driver.get_texts(".metrics dd")[:3] == [f"{count:,}" for count in counts]
    plotted = driver.page.eval_on_selector_all(".plot", "(all) => all.map((p) => p.data[0].y)")
    assert [sum(plotted[0]), sum(plotted[3]), len(plotted)] == [counts[0], counts[1], 5]
    sentences = " ".join(driver.get_texts(".event p"))
    assert all(phrase in sentences for phrase in ("split into", "merged into", "appeared"))
    assert driver.get_texts("footer details") == []


def test_a_flow_opens_its_match(driver, demo_data, names):
    driver.click_element("nav >> text=Evolution")
    assert len(driver.get_texts(".lane")) >= 14
    assert driver.page.locator(".stub").count() > 20
    driver.click_with_keyboard(".flow:not(.weak)")
    parameters = get_parameters(driver)
    pair = demo_data.pairs[demo_data.periods.index(parameters["period"])]
    matches = filter_by_method(demo_data.read_pair_table(MATCHES, *pair), "infomap")
    matches = matches.set_index(["source", "target"])
    match = matches.loc[int(parameters["source"]), int(parameters["target"])]
    metrics = [float(text.rstrip("%")) for text in driver.get_texts(".metrics dd")]
    assert metrics[:2] == [match["shared_authors"], len(match["kernel"])]
    probabilities = match[["p_target_given_source", "p_source_given_target", "support"]].tolist()
    assert [*metrics[2:4], metrics[4] / 100] == pytest.approx(probabilities, abs=0.0051)
    assert sorted(driver.get_texts(".joint .kernel")) == sorted(names[match["kernel"]])
    fills = driver.page.eval_on_selector_all(
        ".joint circle", "(all) => all.map((c) => c.getAttribute('fill'))"
    )
    assert len(set(fills)) == 3
    members = filter_by_method(demo_data.read_table(COMMUNITIES, pair[0]), "infomap")
    salient = members[members["salient"] & (members["community"] == int(parameters["source"]))]
    top_member = salient.loc[salient["ff"].idxmax()]
    expected = f"{names[top_member['author_id']]}{top_member['ff']:.3f}"
    assert driver.get_texts(".bars li")[0] == expected


def test_lineages_are_found_by_name_on_any_page(driver, demo_data):
    lineages = filter_by_method(demo_data.lineages, "infomap")
    name = lineages[lineages["lasting"]]["lineage_name"].iloc[-1]
    driver.open_route("evolution")
    driver.submit_query(name)
    driver.click_element("[aria-live] .group")
    assert get_parameters(driver)["page"] != "1"
    assert driver.page.get_attribute(".lane.highlighted", "title") == name


@pytest.mark.parametrize("query", ["", "method=k4&period=all", "method=affinity", "group=1&open=1"])
def test_labels_do_not_overlap(driver, query):
    driver.open_route(f"networks?{query}")
    boxes = driver.page.eval_on_selector_all(".label", GET_BOXES)
    assert len(boxes) > 10
    for a, b in combinations(boxes, 2):
        horizontal_gap = max(a["left"] - b["right"], b["left"] - a["right"])
        vertical_gap = max(a["top"] - b["bottom"], b["top"] - a["bottom"])
        assert max(horizontal_gap, vertical_gap) >= 0
    has_overflow = "(all) => all.some((label) => label.scrollWidth > label.clientWidth + 1)"
    assert not driver.page.eval_on_selector_all(".label", has_overflow)


def test_groups_expand_and_collapse_on_the_map(driver):
    driver.open_route("networks?all=folded")
    click_on_map(driver, "Click to unfold")
    assert get_parameters(driver)["open"] == get_parameters(driver)["group"]
    assert len(driver.get_texts(".label .person")) > 4
    driver.click_element("#fold")
    assert "open" not in get_parameters(driver)
    assert driver.get_texts(".label .person") == []


def test_a_link_lists_its_joint_papers(driver, demo_data, names):
    driver.open_route("networks?period=all&group=1&open=1")
    click_on_map(driver, "Click to see the papers")
    endpoints = names.index[names.isin(driver.get_texts(".panel h2 a"))]
    authorships = demo_data.read_table(AUTHORSHIPS).query("author_id in @endpoints.tolist()")
    author_counts = authorships.groupby("paper_id").size()
    titles = demo_data.read_table(PAPERS).set_index("paper_id")["title"]
    titles = titles[author_counts.index[author_counts == 2]]
    assert len(endpoints) == 2
    assert driver.get_texts(".panel h3")[0].startswith(f"{len(titles)} joint paper")
    assert set() < set(driver.get_texts(".panel .title")) <= set(titles)


def test_overlapping_authors_are_marked(driver, demo_data):
    members = filter_by_method(demo_data.read_table(COMMUNITIES), "k4")
    group = members[members["overlapping"]]["community"].value_counts().index[-1]
    driver.open_route(f"networks?period=all&method=k4&group={group}")
    for button in driver.page.locator(".section:has(h3:text-is('Members')) .more:visible").all():
        button.click()
    diamond_count = driver.page.locator(".panel .diamond").count()
    assert diamond_count == members[members["community"] == group]["overlapping"].sum() > 0


def test_the_unit_filter_counts_the_units_members(driver, demo_data):
    researchers = demo_data.read_table(RESEARCHERS)
    unit = researchers["unit"].mode()[0]
    driver.open_route("networks?method=affinity")
    driver.page.select_option("#unit", label=unit)
    driver.wait_until_rendered()
    counts = [int(text.split(" of ")[0]) for text in driver.get_texts(".panel li > .aside")]
    expected = researchers.query("unit == @unit and group > 0")["group"].value_counts()
    assert counts == expected.tolist()


def test_changing_the_period_keeps_the_lineage_selected(driver, demo_data):
    source, target = demo_data.pairs[0]
    lineage = demo_data.get_community_lineages(source, "infomap")
    community = lineage[lineage.isin(demo_data.get_community_lineages(target, "infomap"))].index[0]
    driver.open_route(f"networks?period={source}&group={community}")
    colour = driver.page.get_attribute(".panel h2 .subject", "style")
    driver.click_element(f"#period-{target}")
    targets = filter_by_method(demo_data.get_communities(target), "infomap").set_index("lineage")
    assert driver.get_texts(".panel h2") == [targets.loc[lineage[community], "name"]]
    assert driver.page.get_attribute(".panel h2 .subject", "style") == colour


def test_search_ignores_accents_and_order_and_opens_the_profile(driver, demo_data, names):
    author = names.index[names.str.contains(r"^[A-Za-z]+ê[a-z]+, [A-Za-z]+é[a-z]+$")][0]
    ascii_name = names[author].translate(str.maketrans("êé", "ee")).upper()
    driver.click_element("nav >> text=People")
    driver.submit_query(" ".join(reversed(ascii_name.split(", "))))
    driver.click_element("#results .title a")
    assert driver.get_texts("h1") == [names[author]]
    researcher = demo_data.read_table(RESEARCHERS).set_index("author_id").loc[author]
    assert driver.get_texts(".chips a")[:3] == list(researcher["keywords"][:3])
    nearest = demo_data.read_table(MISSING_COLLABORATIONS).query("source == @author")["target"]
    listed_names = driver.get_texts(".card:has-text('never co-authors') li a")
    assert listed_names == names[nearest].tolist()[:6]
    plotted = driver.page.eval_on_selector_all(
        ".plot", "(all) => all.map((p) => p.data[1].x[0] ?? 0)"
    )
    centralities = researcher[["betweenness", "eigenvector"]].tolist()
    assert plotted == pytest.approx(centralities, rel=0.07, abs=0)
    authorships = demo_data.read_table(AUTHORSHIPS).query("author_id == @author")
    dois = set(authorships.merge(demo_data.read_table(PAPERS))["doi"])
    assert driver.page.get_attribute(".doi", "href").removeprefix("https://doi.org/") in dois
    assert len(driver.get_texts(".timeline .group")) >= 2
    assert len(driver.get_texts(".card:has-text('make-up') .bars")) == 2


def test_keyword_search_ranks_authors_by_matching_titles(driver, demo_data, names):
    driver.open_route("people?q=insulin+sensitiv")
    papers = demo_data.read_table(PAPERS)
    papers = papers[papers["title"].str.contains("insulin sensitivity", case=False)]
    paper_counts = demo_data.read_table(AUTHORSHIPS).merge(papers)["author_id"].value_counts()
    assert names[paper_counts.index[0]] in driver.get_texts("#results .title")[:3]
    driver.submit_query("zzzz")
    assert "No name, key phrase or title" in driver.get_texts("#results")[0]


def test_a_topic_has_words_a_trend_authors_and_communities(driver, demo_data, names):
    driver.click_element("nav >> text=Topics")
    driver.click_element("#order-rising")
    driver.click_element(".topics a")
    topic_id = int(get_parameters(driver)["id"])
    topic = demo_data.read_table(TOPICS).set_index("topic").loc[topic_id]
    words = demo_data.read_table(TOPIC_WORDS).query("topic == @topic_id")["word"]
    assert driver.get_texts("h1") == [topic["label"]]
    assert driver.get_texts(".bars a") == words.head(15).tolist()
    trend = driver.page.eval_on_selector(".plot", "(plot) => plot.data[0].y")
    assert len(trend) == len(demo_data.periods)
    assert trend[-1] > trend[0]
    listed_names = driver.get_texts(".card:has-text('Leading authors') li a")
    assert listed_names[0] == names[topic["leading_authors"][0]]
    driver.click_element(".card:has-text('Leading communities') .group")
    assert topic["label"] in driver.get_texts(".panel a")


def test_history_navigation_restores_the_view_and_query(driver):
    driver.open_route("topics")
    driver.submit_query("insulin")
    tiles = driver.get_texts(".topics a")
    driver.click_element(".topics a")
    title = driver.get_texts("h1")
    driver.page.go_back()
    driver.wait_until_rendered()
    assert (driver.page.input_value("#search"), driver.get_texts(".topics a")) == ("insulin", tiles)
    driver.page.go_forward()
    driver.wait_until_rendered()
    assert driver.get_texts("h1") == title


@pytest.mark.parametrize(
    "route",
    [
        "constructor",
        "person?id=999999",
        "topic?id=x",
        "match?period=2001-2005&source=1&target=0",
        "networks?period=1066&method=k9&group=-1&unit=1e9&open=a,,2",
        "evolution?page=99&from=x&type=y",
    ],
)
def test_an_invalid_route_still_renders_a_page(driver, route):
    driver.open_route(route)
    assert len(driver.get_texts("h1")) == 1


def test_tooltips_map_and_groups_are_keyboard_accessible(driver):
    driver.open_route("people")
    driver.open_route("networks")
    keyboard = driver.page.keyboard
    keyboard.press("Tab")
    assert "write papers with each other" in driver.page.inner_text("#tooltip:visible")
    keyboard.press("Escape")
    assert driver.page.is_hidden("#tooltip")
    initial_boxes = driver.page.eval_on_selector_all(".label", GET_BOXES)
    driver.page.press("#map", "+")
    assert driver.page.eval_on_selector_all(".label", GET_BOXES) != initial_boxes
    driver.page.press("#search", "Tab")
    keyboard.press("Enter")
    driver.wait_until_rendered()
    assert "group" in get_parameters(driver)
    assert driver.page.locator(".panel h2:focus").count() == 1


def test_no_view_overflows_a_narrow_viewport(driver, demo_data):
    path = demo_data.store.directory / "diachronic" / "{}__{}.json".format(*demo_data.pairs[0])
    match = read_json(path)["matches"][0]
    driver.page.set_viewport_size({"width": 360, "height": 700})
    query = f"period={demo_data.periods[0]}&source={match['source']}&target={match['target']}"
    routes = ["overview", "evolution", "networks?group=1", "people", "person?id=0", "topics"]
    routes += ["topic?id=1", f"match?{query}"]
    widths = {}
    for route in routes:
        driver.open_route(route)
        widths[route] = driver.page.evaluate("document.documentElement.scrollWidth")
    driver.page.set_viewport_size({"width": 1360, "height": 860})
    assert {route: width for route, width in widths.items() if width > 360} == {}
