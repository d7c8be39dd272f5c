"""Writing a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def writable_target(path: str | os.PathLike[str]) -> Path:
    """Return the file that writing to `path` would replace, or refuse if it cannot be written."""
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise ValueError(f"cannot write {path}: the folder {target.parent} does not exist")
    if target.exists() and not target.is_file():
        raise ValueError(f"cannot write {path}: it exists and is not an ordinary file")
    for place in (target.parent, target):
        if place.exists() and not os.access(place, os.W_OK):
            raise ValueError(f"cannot write {path}: {place} is read-only")
    return target


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft path of the same name, which replaces `path` if the block succeeds.

    The new file takes the permissions of the one that it replaces, or else those that its folder
    gives to any new file.

    Parameters
    ----------
    path : str or path
        The file to write. Its folder must exist. A symbolic link is followed.

    Yields
    ------
    pathlib.Path
        Where the block must write. If the block raises an error, the draft is deleted and `path`
        stays as it was.

    Notes
    -----
    The draft is renamed and never copied, so the time does not depend on its size. Until then, the
    disk holds both the old file and the new one.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     with atomic_write(Path(folder, "note.txt")) as draft:
    ...         _ = draft.write_text("whole")
    ...     os.listdir(folder)
    ['note.txt']
    """
    target = writable_target(path)
    # The draft lies beside the target, because a rename is atomic only within one file system.
    folder = target.parent / f".draft-{os.urandom(8).hex()}"
    draft = folder / Path(path).name
    try:
        # On Windows, a file from a private folder would stay private after the rename. Elsewhere
        # such a folder hides the new contents of a private file until they have its mode.
        folder.mkdir(0o700 if os.name == "posix" and target.exists() else 0o777)
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        # The user knows the file by its own name, and a full disk gives no name at all.
        if error.errno and (error.filename is None or folder.name in str(error.filename)):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        shutil.rmtree(folder, ignore_errors=True)
