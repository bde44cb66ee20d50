import numpy as np
import pandas as pd
import pytest

from colexis import Project
from colexis.typology.calibration import Simulator
from colexis.workspace import link_tree

#: Synthetic languages, few enough to check manually: family, macroarea, latitude, longitude,
#: and the words for TREE, WOOD, FIRE, SUN and MOON. A degree of latitude is 111 km.
TOY = {
    "Aaa1": ("Aic", "Australia", -20, 130, "ta", "ta", "ta", "so", "mu"),
    "Aaa2": ("Aic", "Australia", -21, 130, "te", "te", "fe", "se", "se"),
    "Bbb1": ("Bic", "Australia", -22, 130, "ti", "ti", "ti", "si", "si"),
    "Ccc1": ("Cic", "Australia", -24, 130, "to", "", "fo", "su", "mo"),
    "Ddd1": ("Dic", "Africa", 5, 20, "ku", "wu", "fu", "lu", "nu"),
    "Ddd2": ("Dic", "Africa", 6, 20, "ka", "ka", "fa", "la", "na"),
    "Eee1": ("Eic", "Africa", 7, 20, "ki", "wi", "fi", "li", "ni"),
    "Fff1": ("Fic", "Africa", 8, 20, "", "we", "fy", "le", "ne"),
    "Proto-D": ("Dic", "Africa", 5, 21, "ko", "ko", "ko", "lo", "no"),
}
_METADATA_COLUMNS = ["family", "macroarea", "latitude", "longitude"]
_CONCEPTS = ["TREE", "WOOD", "FIRE", "SUN", "MOON"]


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """A project of the languages above."""
    directory = tmp_path_factory.mktemp("toy")
    rows = pd.DataFrame.from_dict(TOY, orient="index", columns=[*_METADATA_COLUMNS, *_CONCEPTS])
    rows["language"] = rows.index
    rows = rows.melt(["language", *_METADATA_COLUMNS], var_name="concept", value_name="form")
    rows.to_csv(directory / "toy.csv", index=False)
    project = Project(directory / "project")
    project.ingest(directory / "toy.csv")
    return project


@pytest.fixture
def toy_copy(toy, tmp_path):
    link_tree(toy.path, tmp_path / "project")
    return Project(tmp_path / "project")


@pytest.fixture(scope="session")
def simulator():
    return Simulator(2000, np.random.default_rng(1))
