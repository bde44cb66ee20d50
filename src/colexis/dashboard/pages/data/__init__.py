"""Data: uploading a file, correcting how it is read and matched, and the saved datasets."""

from colexis.dashboard.components import text
from colexis.dashboard.context import PageContext
from colexis.dashboard.pages.data import datasets, preview, session, upload
from colexis.dashboard.pages.data.session import get_preview

__all__ = ["get_preview", "render_page"]


def render_page(context: PageContext) -> None:
    text.render_title("Data", "Add a wordlist or a dictionary, or manage the project's datasets.")
    view = text.render_tabs("view", {"own": "Your wordlist", "sources": "Datasets and licences"})
    if view == "sources":
        datasets.render_datasets(context)
    elif context.preview:
        preview.render_preview(context, context.preview)
    elif current_upload := session.get_upload():
        upload.render_inspection(current_upload)
    else:
        upload.render_start(context)
