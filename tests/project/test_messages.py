import pytest

from colexis import InputError
from colexis.cli.messages import rewrite_parameters
from colexis.filters import DataFilter


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Pass `replace=True`.", "Pass --replace."),
        ("Pass `partial=False`.", "Pass --no-partial."),
        ("Pass `min_families=`.", "Pass --min-families."),
        ("`datasets=['a', 'b c']`", "--dataset a --dataset 'b c'"),
        ("`columns={'Gloss': 'concept'}`", "--column Gloss=concept"),
        ("`vectors=LANGUAGE=FILE`", "--vectors LANGUAGE=FILE"),
        ("Run `colexis rebuild`.", "Run `colexis rebuild`."),
    ],
)
def test_cli_rewrites_parameters_as_flags(message, expected):
    assert rewrite_parameters(message) == expected


def test_equivalent_filters_are_one_cache_key():
    first = DataFilter.from_options(datasets=["b", "a"], within="Sahul")
    second = DataFilter.from_options(datasets={"a", "b"}, within=["Sahul"], reconstructed=False)
    assert len({first, second, DataFilter.from_options(**first.to_options())}) == 1


def test_unknown_filter_is_named(starter):
    with pytest.raises(InputError, match="Unknown parameter 'dataset'"):
        starter.states("FIRE", "TREE", dataset="panlex")


def test_within_takes_a_path_or_a_list_in_every_method(starter, tmp_path):
    path = tmp_path / "box.geojson"
    path.write_text(
        '{"type": "Polygon", "coordinates": [[[110,-45],[155,-45],[155,0],[110,0],[110,-45]]]}'
    )
    for within in (path, ["Sahul", "Papunesia"]):
        states = starter.states("FIRE", "TREE", by="variety", within=within)
        colexifying = states.query("state == 'colexifies'")
        assert 0 < len(colexifying) == len(starter.evidence("FIRE", "TREE", within=within))
