import pytest
from hypothesis import strategies as st

_PIECES = [b"", b",", b";", b"\t", b'"', b"\n", b"\0", b"\xff", b"#", b"1", b"(", b"{", b"null"]


@pytest.fixture(scope="session")
def corrupt_content():
    """A Hypothesis strategy that replaces a few byte ranges of `content`."""

    @st.composite
    def corrupt_content(draw, content):
        content = content.encode() if isinstance(content, str) else content
        for _ in range(draw(st.integers(1, 4))):
            start = draw(st.integers(0, len(content)))
            end = start + draw(st.sampled_from([0, 1, 5, 40]))
            content = content[:start] + draw(st.sampled_from(_PIECES)) + content[end:]
        return content

    return corrupt_content
