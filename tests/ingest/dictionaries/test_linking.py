import pytest

from colexis.ingest.linking.parts_of_speech import normalize_pos


@pytest.fixture
def link_word(read_content):
    """Return the concepts of a Toolbox headword whose fields are separated by `|`."""

    def link(fields):
        text = "\\lx word\n" + "\n".join(f"\\{field}" for field in fields.split("|"))
        return read_content("a.sfm", text).labels.get("word", [])

    return link


@pytest.mark.parametrize(
    "fields",
    [
        "ps adj|ge big, large",
        "ps adj|ge big; large",
        "ps adj|sn 1|ge big|sn 2|ge large",
        "ps v|sn 1|ge to buy|sn 2|ge to purchase",
        "ps n|ge hand, arm",
        "ps adj|ge close; near",
    ],
)
def test_synonyms_give_one_concept(link_word, fields):
    assert len(link_word(fields)) == 1


@pytest.mark.parametrize("gloss", ["bank", "bark, ?", "light", "spring", "fly"])
def test_ambiguous_gloss_gives_at_most_one_concept(link_word, gloss):
    assert len(link_word(f"ge {gloss}")) <= 1


def test_ambiguous_gloss_is_only_suggested(read_content):
    [link] = read_content("a.sfm", "\\lx word\n\\ps n\n\\ge bank\n").links.itertuples()
    assert link.status == "ambiguous"
    assert {"BANK", "RIVERBANK"} <= set(link.suggestions.split(" | "))


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("ps n|ge fly", "FLY (INSECT)"),
        ("ps v.intr|ge fly", "FLY (MOVE THROUGH AIR)"),
        ("ge to fly", "FLY (MOVE THROUGH AIR)"),
        ("ps n|ge bank (of a river)", "RIVERBANK"),
        ("ps n|ge spring|g_fr printemps", "SPRINGTIME"),
        ("ps n|ge spring|g_fr source", "SPRING (OF WATER)"),
        ("ps v|ge go.down", "GO DOWN (DESCEND)"),
        ("ps v|de to be heavy", "HEAVY"),
        ("ps n|g_es árbol", "TREE"),
        ("ps n|g_ru собака", "DOG"),
        ("ps n|g_de die Sonne", "SUN"),
        ("ps n|ge bank|zcom1 RIVERBANK [3463]", "RIVERBANK"),
        ("ps n|ge thing|wn 02084071-n", "DOG"),
    ],
)
def test_context_selects_the_concept(link_word, fields, expected):
    assert link_word(fields) == [expected]


@pytest.mark.parametrize(
    "fields",
    [
        "ps n|ge fish|de a kind of fish",
        "ps n|ge tree sp.",
        "ps proper noun|ge stone",
        "ge TOP",
        "ps n|de a large, heavy animal",
    ],
)
def test_descriptions_names_and_grammatical_labels_are_not_linked(link_word, fields):
    assert link_word(fields) == []


def test_own_links_at_the_end_of_an_entry_go_to_their_senses(read_content):
    text = "\\lx d\n\\sn 1\n\\ge bank\n\\sn 2\n\\ge hand\n\\zcom2 HAND [1277] ; RIVERBANK [3463]\n"
    links = read_content("a.sfm", text).links
    assert links[["sense", "label", "confidence"]].to_numpy().tolist() == [
        [1, "RIVERBANK", 1.0],
        [2, "HAND", 1.0],
    ]


@pytest.mark.parametrize(
    ("label", "expected"),
    [("v.tr", "v"), ("Nome", "n"), ("proper noun", "name"), ("pron", "other"), ("Advérbio", "r")],
)
def test_pos_labels_are_normalized(label, expected):
    assert normalize_pos(label) == expected


def test_plural_nouns_are_linked_by_their_singular(link_word):
    assert link_word("ps n|ge boys") == ["BOY"]
    assert "I" not in link_word("ge is")


@pytest.mark.parametrize("gloss", ["arm and hand", "hand and arm", "hand or arm"])
def test_coordinated_gloss_links_to_the_concept_that_covers_both(link_word, gloss):
    assert [label.upper() for label in link_word(f"ps n|ge {gloss}")] == ["ARM OR HAND"]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("ge well, with pleasure", []),
        ("ps v|ge be over", []),
        ("ps v|ge used to (do)", []),
        ("ps conj|ge so", []),
        ("ps n|ge well", ["WELL"]),
        ("ps v|ge like", ["LIKE"]),
        ("ps adv|ge once, one time", ["ONE TIME"]),
    ],
)
def test_multifunctional_word_needs_support(link_word, fields, expected):
    assert link_word(fields) == expected


@pytest.mark.parametrize(
    "definition",
    ["Tree, whose wood is used for paddles", "like this: a quotative that introduces a gesture"],
)
def test_description_is_not_linked(link_word, definition):
    assert link_word(f"de {definition}") == []
