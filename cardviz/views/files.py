"""Write whole files or none, and know our own unedited files from anybody's work."""

import hashlib
import os
import re
import uuid
from pathlib import Path

# A comment to HTML and SVG. A GIF's reader stops before it.
_SEAL = re.compile(rb"<!-- cardviz export ([0-9a-f]{16}) -->\n\Z")


def write_whole(path: Path, content: bytes) -> None:
    """If the disk fills or the process is killed, `path` is as it was."""
    draft = path.with_name(f".cardviz-{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(content)
        os.replace(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def _digest(content: bytes) -> bytes:
    """Blind to line ends, which git and Windows change without being asked."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16].encode()


def sealed(content: bytes) -> bytes:
    """The content, followed by a hash of itself."""
    return b"%s<!-- cardviz export %s -->\n" % (content, _digest(content))


def is_unedited(path: Path) -> bool:
    """Whether the file is `sealed`, and nobody has changed it since."""
    if path.is_symlink() or not path.is_file():
        return False
    content = path.read_bytes()
    start = content.rfind(b"<!-- cardviz export ")
    seal = _SEAL.match(content[start:].replace(b"\r\n", b"\n"))
    return bool(seal and seal[1] == _digest(content[:start]))
