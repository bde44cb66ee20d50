"""The bridge to the scripts in ../assets, and the routes that serve them."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from uuid import uuid4

import streamlit as st
from starlette.responses import FileResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from colexis.table_format import format_json

_ASSET_DIRECTORY = Path(__file__).parents[1] / "assets"
_LAND_PATH = Path(__file__).parents[2] / "geography" / "land.json"
# Unique per server start, so that a browser never runs cached scripts of an older release.
_ASSET_URL = f"/assets-{uuid4().hex[:8]}"
_SCRIPT = f"""
const loading = import(location.origin + "{_ASSET_URL}/mount.js");
export default async (component) => (await loading).default(component);
"""

STYLE = f"<style>{(_ASSET_DIRECTORY / 'style.css').read_text(encoding='utf-8')}</style>"
ICON = (_ASSET_DIRECTORY / "icon.svg").read_text(encoding="utf-8")


def create_asset_routes() -> list[BaseRoute]:
    """Return the routes that serve ../assets and the vis-network bundled with pyvis."""
    # Not imported: pyvis would bring IPython with it.
    pyvis_spec = find_spec("pyvis")
    assert pyvis_spec and pyvis_spec.origin
    vis_directory = max(Path(pyvis_spec.origin).parent.glob("lib/vis-*"))
    return [
        Mount(f"{_ASSET_URL}/vis", StaticFiles(directory=vis_directory)),
        Route(f"{_ASSET_URL}/land.json", lambda request: FileResponse(_LAND_PATH)),
        Mount(_ASSET_URL, StaticFiles(directory=_ASSET_DIRECTORY)),
    ]


def mount_component(
    kind: str, key: str, data: Any, rows_json: str = "null", **events: Callable[[], None]
) -> Any:
    """Render `assets/{kind}.js` with `data` and `rows_json`, which is already serialized."""
    payload = {"kind": kind, "data": format_json(data), "rows": rows_json}
    return _register_component()(key=key, data=payload, **events)


@st.cache_resource(show_spinner=False)
def _register_component() -> Any:
    return st.components.v2.component("colexis", js=_SCRIPT, isolate_styles=False)
