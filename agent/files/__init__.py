"""A folder as passages and tables: readers, search and SQL. Heavy libraries load only in the workers."""

from typing import TYPE_CHECKING

from agent.files.shapes import QueryError

__all__ = ["Folder", "QueryError", "open_folder"]

if TYPE_CHECKING:
    from agent.files.folder import Folder, open_folder
else:

    def __getattr__(name: str) -> object:
        """A worker starts sooner without the search and the settings."""
        if name not in __all__:
            raise AttributeError(name)
        from agent.files import folder

        return getattr(folder, name)
