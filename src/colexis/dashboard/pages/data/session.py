"""The session's upload and preview, from the file's arrival until it is saved or discarded."""

import streamlit as st

from colexis.dashboard import jobs, query_params
from colexis.errors import ColexisError
from colexis.preview import Preview, Upload
from colexis.project import Project


def get_upload() -> Upload | None:
    return st.session_state.get("upload")


def get_preview() -> Preview | None:
    """Return the session's preview, if any, discarding it once it has been saved."""
    registry = jobs.get_session_jobs()
    build_job, save_job = registry.get("preview"), registry.get("save")
    preview: Preview | None = build_job.result if build_job and build_job.done else None
    if preview and build_job and save_job and save_job.has_succeeded:
        st.session_state["saved"] = ", ".join(preview.added_datasets["name"])
        # Only what the preview has not shown, such as a failure to update Neo4j.
        new_notes = [note for note in save_job.notes if note not in build_job.notes]
        st.session_state["save warnings"] = [note for note in new_notes if note.is_warning]
        _close_preview()
        st.session_state.pop("upload").close()
        return None
    return preview


def start_upload(project: Project, widget_key: str, dataset_name: str | None = None) -> None:
    """Take the file in the uploader `widget_key`, as the dataset `dataset_name` if given."""
    for key in ("saved", "upload error"):
        st.session_state.pop(key, None)
    if file := st.session_state[widget_key]:
        try:
            st.session_state["upload"] = Upload(project, file.name, file.getvalue(), dataset_name)
        except ColexisError as error:
            st.session_state["upload error"] = str(error)
        query_params.update(view=None, review=None)


def discard_preview(upload: Upload) -> None:
    """Delete the preview of `upload`, and keep the file."""
    _close_preview()
    _reset_urls(upload.base_project)


def discard_upload(upload: Upload) -> None:
    discard_preview(upload)
    st.session_state.pop("upload", None)
    upload.close()


def _reset_urls(project: Project) -> None:
    """Drop the parameters and remembered views that may name data that `project` lacks."""
    st.session_state.pop("views", None)
    names = ["view", *query_params.FILTER_PARAMETERS]
    try:
        project.part(**query_params.read_filter().to_options())
    except ColexisError:
        names = ["view"]
    query_params.update(**{name: None for name in query_params.to_dict() if name not in names})


def _close_preview() -> None:
    registry = jobs.get_session_jobs()
    if (build_job := registry.get("preview")) and build_job.result:
        build_job.result.close()
    for name in ("preview", "correct", "save"):
        registry.discard(name)
    st.session_state.pop("corrections", None)
