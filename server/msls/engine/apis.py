"""The API that a run is held against."""

from __future__ import annotations

from functools import lru_cache

from msls.knowledge.api import Api
from msls.knowledge.release import Release
from msls.project.cache import DiskCache
from msls.project.environment import InstalledSource


@lru_cache(maxsize=8)
def api_of(release: Release, installed: InstalledSource | None) -> Api:
    if installed is None:
        return Api(release)
    from msls.knowledge.api.source.archive import PackageArchive
    from msls.knowledge.api.source.files import PackageFolder
    from msls.knowledge.api.source.table import SourceTable

    store = DiskCache(installed.path, installed.is_cached)
    package = (PackageArchive if installed.is_of_host else PackageFolder)(installed.path, store)
    return Api(release, SourceTable(package, Api(release).neighbours))
