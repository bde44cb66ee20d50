"""The query library and the console, with a store that works, is missing or hangs."""

import os
import socket

from playwright.sync_api import expect


def test_named_query_opens_in_the_console_which_keeps_its_text(tab):
    tab.navigate("/cypher?query=who-attests")
    expect(tab.get_table("result")).to_contain_text("Finnish")
    tab.click("Open in the console", "button")
    editor = tab.main.get_by_role("textbox", name="Cypher")
    expect(editor).to_be_visible()
    assert "wn:13104059-n" in tab.main.get_by_role("textbox", name="Parameters").input_value()
    tab.wait_until_idle()
    expect(tab.get_table("result")).to_contain_text("Finnish")

    editor.fill("MATCH (s:Synset) DETACH DELETE s")
    tab.click("Run", "button")
    tab.expect_text("only read")
    tab.wait_until_idle()
    draft = "MATCH (s:Synset {id: 'wn:13480848-n'}) RETURN upper(s.label) + '!' AS x"
    editor.fill(draft)
    tab.click("Library")
    tab.click("neighbourhood")
    tab.expect_text("What is a concept colexified with?")
    tab.wait_until_idle()
    tab.click("Console")
    expect(editor).to_have_value(draft)
    tab.click("Run", "button")
    tab.expect_text("FIRE!")


def test_notes_are_shown_again_for_a_cached_result(tab):
    for _ in range(2):
        tab.navigate("/cypher?query=neighbourhood&_concepts=bank")
        expect(tab.main.get_by_role("note")).to_contain_text("bank is wn:")
        tab.navigate("/data").expect_text("A wordlist or a dictionary")


def test_pages_work_without_ladybug_and_with_a_silent_neo4j(
    serve, small_project, open_tab, tmp_path
):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['ladybug._lbug'] = None")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        variables = {
            "PYTHONPATH": str(tmp_path),
            "NEO4J_URI": f"bolt://127.0.0.1:{listener.getsockname()[1]}",
            "NEO4J_PASSWORD": "unused",
        }
        with serve(small_project, env=os.environ | variables) as server:
            tab = open_tab(server)
            expect(tab.get_table("neighbours")).to_contain_text("wood")
            for path, expected in [
                ("/map?a=TREE&b=WOOD", "Finnish"),
                ("/discover", "Discover"),
                ("/domains?concepts=TREE&concepts=WOOD", "wood"),
                ("/languages", "Finnish"),
                ("/embeddings", "has not been trained yet"),
                ("/evaluation", "Run the experiments"),
                ("/data?view=sources&review=north", "finn1318"),
                ("/cypher", "Cypher is not available"),
            ]:
                tab.navigate(path).expect_text(expected)
                tab.check_errors()
            small_project.workspace.set_setting("store", "neo4j")
            tab.navigate("/cypher?view=console")
            expect(tab.main.get_by_role("note")).to_contain_text("Reading the embedded graph.")
