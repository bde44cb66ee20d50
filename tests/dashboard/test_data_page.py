"""Uploading, correcting, saving, replacing and removing a dataset, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

# A form with all these meanings is set aside as a placeholder.
UNRELATED_GLOSSES = ["FISH", "SAND", "ROUND", "EAT", "MOTHER", "HOUSE", "THREE", "SPEAK", "SWORD"]
# `Remark` holds the forms, which its heading does not say. The Glottocode is Karelian's.
MISREAD_CSV = """Language,Glottocode,Concept,Form,Remark
Veps,kare1335,TREE,a1,pu
Veps,kare1335,WOOD,a2,pu
Veps,kare1335,blaze of zqx,a3,lämoi
Veps,kare1335,arm,a4,käzi
""" + "".join(
    f"Veps,kare1335,{gloss},b{index},kala\n" for index, gloss in enumerate(UNRELATED_GLOSSES)
)
TOOLBOX = "".join(
    f"\\lx {form}\n\\ps n\n\\ge {gloss}\n\n"
    for form, gloss in [("pu", "tree"), ("lämoi", "fire"), ("vezi", "water"), ("zqx", "qqq zzz")]
)


def select_row(tab, name):
    tab.wait_until_idle()
    tab.get_table("review").get_by_role("link", name=name, exact=True).click()
    tab.expect_text(re.compile(f"(Match|Form) {name}"))
    tab.wait_until_idle()


def queue_match(tab, name, match):
    select_row(tab, name)
    if match:
        tab.main.get_by_role("combobox", name=re.compile("^A (Concepticon|Glottocode)")).fill(match)
        tab.page.get_by_role("option", name=match).last.click()
    tab.click("Queue" if match else "Unmatch", "button")
    expect(tab.get_table("queue")).to_contain_text(name)


def confirm_action(tab, label):
    tab.wait_until_idle()
    tab.main.get_by_role("button", name=label).click()
    tab.page.get_by_role("button", name="Confirm").click()


def upload_correct_and_save(tab, project):
    generation = project.lexicon.generation.path
    tab.upload("field.csv", MISREAD_CSV)
    expect(tab.main.locator(".grid-column").nth(4)).to_contain_text("lämoi")
    assert list(project.path.glob("cache/previews/*/project*")) == []
    tab.select_option("Role of E", "form")
    expect(tab.main.locator(".grid-column").nth(4)).to_contain_text("your choice")
    tab.wait_until_idle()
    tab.click("Preview", "button")
    tab.expect_text("unmatched, and kept under their own names: 'blaze of zqx'")
    assert not re.search(r"`|--\w|/previews/", tab.main.inner_text())
    expect(tab.get_table("review").locator("tr", has_text="Karelian")).to_contain_text("Veps")

    queue_match(tab, "Veps", "veps1250")
    queue_match(tab, "blaze of zqx", "FIRE")
    queue_match(tab, "arm", "")
    select_row(tab, "field-Veps: kala")
    tab.click("Keep", "button")
    confirm_action(tab, "Apply 4 corrections")
    tab.expect_text("Applied 4 corrections")
    assert project.lexicon.generation.path == generation
    tab.click("Save to the project", "button")
    tab.expect_text("The project now holds field")

    senses = project.lexicon.lookup(["lämoi", "käzi"], "veps1250")
    assert set(senses["synset"]) == {"wn:13480848-n", "own:arm"}
    assert "field-Veps" in set(project.evidence("TREE", "WOOD")["language"])
    assert len(project.lexicon.lookup(["kala"], "veps1250")) == len(UNRELATED_GLOSSES)


def test_upload_is_corrected_saved_reviewed_replaced_and_removed(serve, small_project, open_tab):
    with serve(small_project) as server:
        tab = open_tab(server, "/data")
        upload_correct_and_save(tab, small_project)

        tab.navigate("/data?view=sources")
        tab.get_table("datasets").get_by_role("link", name="field").click()
        queue_match(tab, "arm", "ARM")
        confirm_action(tab, "Apply 1 correction")
        tab.expect_text("Applied 1 correction.")
        assert small_project.lexicon.lookup(["käzi"], "Veps")["synset"].tolist() != ["own:arm"]

        tab.main.get_by_role("button", name="Replace").click()
        content = f"{MISREAD_CSV}Veps,kare1335,WATER,a5,vezi\n".encode()
        file = {"name": "second.csv", "mimeType": "text/csv", "buffer": content}
        tab.page.locator("input[type=file]").set_input_files(file)
        tab.click("Preview", "button")
        tab.click("Replace in the project", "button")
        tab.expect_text("The project now holds field")
        # The roles and the corrections of the first file still apply.
        assert len(small_project.lexicon.lookup(["vezi"], "veps1250")) == 1

        tab.navigate("/data?view=sources&review=field&dataset=field")
        confirm_action(tab, "Remove")
        tab.expect_text("Removed field")
        assert small_project.lexicon.datasets["name"].tolist() == ["north"]

        tab.navigate("/data").upload("notes.sfm", TOOLBOX)
        language = tab.main.get_by_role("textbox", name="Language")
        language.fill("Veps")
        language.press("Enter")
        tab.wait_until_idle()
        tab.click("Preview", "button")
        expect(tab.get_table("review").locator("tr", has_text="lämoi")).to_contain_text("sense")
        tab.navigate("/?dataset=notes&concept=FIRE").open_page("Data")
        tab.click("Discard", "button")
        tab.expect_text("A wordlist or a dictionary")
        tab.open_page("Explore")
        expect(tab.get_table("neighbours")).to_contain_text("wood")
        assert "notes" not in tab.page.url


@pytest.mark.usefixtures("neo4j")
def test_pages_work_and_upload_is_corrected_and_saved_on_neo4j(serve, small_project, open_tab):
    small_project.store("neo4j", replace=True)
    with serve(small_project) as server:
        tab = open_tab(server, "/data")
        upload_correct_and_save(tab, small_project)
        tab.navigate("/cypher?query=who-attests").expect_text("read from the neo4j store")
        expect(tab.get_table("result")).to_contain_text("Veps")
        for path, expected in [
            ("/?concept=TREE", "tree=wood"),
            ("/map?a=TREE&b=WOOD&area=Europe", "tree here is also"),
            ("/languages", "Edges of 5 varieties"),
            # Only Neo4j has this function.
            ("/cypher?view=console&cypher=RETURN toUpper(valueType(1)) AS x", "INTEGER NOT NULL"),
        ]:
            tab.navigate(path).expect_text(expected)
        tab.navigate("/data").upload("second.csv", "Language,Concept,Form\nVotic,TREE,puu\n")
        tab.click("Preview", "button")
        tab.expect_text("Only you see second")
        tab.navigate("/cypher").expect_text("read from the embedded store")
