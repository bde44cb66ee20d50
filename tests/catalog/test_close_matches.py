import random
from difflib import get_close_matches

from colexis.catalog.close_matches import CloseMatchIndex


def test_matches_equal_those_of_difflib_on_the_same_candidates():
    generator = random.Random(0)
    # "a" and "¡" are counted in one bin.
    texts = ["".join(generator.choices("ab¡水 ", k=generator.randint(1, 9))) for _ in range(900)]
    indexed, queries = sorted(set(texts[:700])), [*texts[700:], "zebra"]
    index = CloseMatchIndex(indexed)
    expected = [
        get_close_matches(
            query, [t for t in indexed if t[0] == query[0] and abs(len(t) - len(query)) < 3], 3, 0.8
        )
        for query in queries
    ]
    assert sum(map(bool, expected)) > 50
    assert list(map(index.find_matches, queries)) == expected
