import pytest

from colexis import Project

# Concepticon: 906 TREE, 1803 WOOD, 221 FIRE.
FIELD_CSV = """language,glottocode,concepticon_id,concept,form
German,stan1295,906,tree,Baum
German,stan1295,1803,wood,Holz
Finnish,finn1318,906,tree,puu
Finnish,finn1318,1803,wood,puu
Русский,russ1263,906,tree,дерево
Русский,russ1263,1803,wood,дерево
Tok Pisin,tokp1240,221,fire,=1+1
Tok Pisin,tokp1240,,"=qq<&"">",=1+1
Tok Pisin,tokp1240,906,tree,diwai
"""
MORE_CSV = """language,glottocode,concepticon_id,form
Wiradjuri,wira1262,221,wii ny
Wiradjuri,wira1262,1803,wii ny
"""


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """A project with four edges, in the datasets `field` and `more`."""
    directory = tmp_path_factory.mktemp("field")
    for name, text in {"field": FIELD_CSV, "more": MORE_CSV}.items():
        (directory / f"{name}.csv").write_text(text, encoding="utf-8")
    project = Project(directory / "project")
    project.ingest(directory / "field.csv", directory / "more.csv")
    return project
