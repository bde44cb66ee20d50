"""Migration of a project of format 1, by rebuilding it from its stored datasets."""

import shutil
from pathlib import Path

from colexis.build.pipeline import BuildRequest, build_generation
from colexis.errors import FileError
from colexis.lexicon.dataset_storage import compute_digest
from colexis.progress import log
from colexis.workspace import Workspace, get_cache_directory, replace_atomically


def migrate_project(workspace: Workspace) -> Workspace:
    """Migrate `workspace` in place and return it, or return a migrated copy if it is read-only."""
    if not workspace.is_writable:
        workspace = Workspace(_copy_to_cache(workspace))
    with workspace.lock("migration"):
        if workspace.needs_migration:
            build_generation(workspace, BuildRequest())
    return workspace


def _copy_to_cache(workspace: Workspace) -> Path:
    """Return a writable copy of `workspace` in the cache, reused until the project changes."""
    generation = workspace.get_stored_generation()
    user_files = [*workspace.path.glob("*.csv"), *workspace.path.glob("typology/*.json")]
    user_files.append(workspace.path / "colexis.json")
    digest = compute_digest(sorted(path.read_bytes().hex() for path in user_files))
    target = get_cache_directory() / "migrated" / digest
    if target.exists():
        return target
    log.info("%s is read-only, so a copy is migrated in %s.", workspace.path, target)
    directories = [generation.path, *workspace.path.glob("models")]
    try:
        with replace_atomically(target) as copy:
            for path in [*user_files, *(file for d in directories for file in d.rglob("*"))]:
                if path.is_file():
                    copied_path = copy / path.relative_to(workspace.path)
                    copied_path.parent.mkdir(parents=True, exist_ok=True)
                    # Not `copytree`, which would also copy the read-only permissions.
                    shutil.copyfile(path, copied_path)
    except OSError as error:
        # The target exists if another process made the same copy meanwhile.
        if not target.exists():
            cause = f"the read-only project cannot be copied to {target} ({error.strerror})."
            raise FileError(workspace.path, f"{cause} Copy it to a writable directory.") from None
    return target
