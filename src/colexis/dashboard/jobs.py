"""Background jobs. A project's jobs belong to the server; an upload's belong to its session."""

import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from colexis import progress
from colexis.dashboard import messages
from colexis.dashboard.components import text
from colexis.errors import ColexisError
from colexis.project import Project

#: Limits concurrent jobs, so that sessions cannot exhaust memory.
_job_semaphore = threading.BoundedSemaphore(3)
_MAX_FINISHED_JOBS = 100
_MAX_OPEN_WARNINGS = 2


class Job:
    """Runs `function` in a thread. Once `done`, it has `notes`, and a `result` or an `error`."""

    def __init__(self, title: str, function: Callable[[], Any]) -> None:
        self.title = title
        self.status = "Waiting for other jobs"
        self.done = False
        self.result: Any = None
        self.error = ""
        self.notes: list[messages.Note] = []
        threading.Thread(target=self._execute, args=[function], daemon=True).start()

    @property
    def has_succeeded(self) -> bool:
        return self.done and not self.error

    def _execute(self, function: Callable[[], Any]) -> None:
        try:
            with (
                _job_semaphore,
                progress.use_display(self._track_progress),
                messages.collect_notes() as self.notes,
            ):
                self.status = ""
                self.result = function()
        except (ColexisError, OSError) as error:
            self.error = str(error)
        except Exception:
            self.error = "This failed unexpectedly. The cause is in the server's terminal."
            raise
        finally:
            self.done = True

    @contextmanager
    def _track_progress(self, description: str, total: float | None) -> Iterator[progress.Advance]:
        outer_status, self.status, completed = self.status, description, 0.0

        def advance(amount: float) -> None:
            nonlocal completed
            completed += amount
            if total:
                self.status = f"{description} ({min(completed / total, 1):.0%})"

        yield advance
        self.status = outer_status


class JobRegistry:
    """Jobs by name."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()

    def start(self, name: str, title: str, function: Callable[[], Any]) -> None:
        """Run `function` as the job `name`, unless that job is running. `title` is Markdown."""
        with self._lock:
            if self.is_running(name):
                return
            finished_names = [key for key, job in self._jobs.items() if job.done]
            for key in [name, *finished_names[:-_MAX_FINISHED_JOBS]]:
                self.discard(key)
            self._jobs[name] = Job(title, function)

    def get(self, name: str) -> Job | None:
        return self._jobs.get(name)

    def is_running(self, name: str) -> bool:
        job = self.get(name)
        return job is not None and not job.done

    def list_running(self) -> list[Job]:
        return [job for job in list(self._jobs.values()) if not job.done]

    def discard(self, name: str) -> None:
        self._jobs.pop(name, None)

    def render_status(self, name: str) -> bool:
        """Render the progress, error or notes of the job `name`, and return whether it runs."""
        job = self.get(name)
        # An unconditional container keeps later elements' indexes stable, so they do not remount.
        with st.container():
            if job and not job.done:
                render_progress(job)
                return True
            if job and job.error:
                text.render_error(job.error)
            elif job and job.notes:
                warning_count = sum(note.is_warning for note in job.notes)
                label = f"{job.title}: {text.format_count(len(job.notes), 'note')}"
                with st.expander(label, expanded=0 < warning_count <= _MAX_OPEN_WARNINGS):
                    text.render_notes(job.notes)
        return False


_registries: weakref.WeakKeyDictionary[Project, JobRegistry] = weakref.WeakKeyDictionary()


def get_project_jobs(project: Project) -> JobRegistry:
    """Return the jobs of `project`, which outlive the session that started them."""
    return _registries.setdefault(project, JobRegistry())


def get_session_jobs() -> JobRegistry:
    """Return the jobs that only this session sees."""
    registry: JobRegistry = st.session_state.setdefault("jobs", JobRegistry())
    return registry


@st.fragment(run_every=1)
def render_progress(job: Job) -> None:
    """Render the status of `job` every second, and rerun the page once it is done."""
    if job.done:
        st.rerun()
    status = ": ".join(filter(None, [job.title, job.status]))
    text.render_tag("p", f"{status}…", css="progress", role="status")
