"""All the known pieces: the starter set, then imported sheets over it, then the user's own files over both."""

from collections.abc import Iterable

from hexspine.asl.pieces.blank import says_generic
from hexspine.asl.pieces.entry import Entry
from hexspine.asl.pieces.names import has_run, has_words, is_variant, split_nation, without_maker, words_in
from hexspine.asl.pieces.piece_file import Description
from hexspine.core.words import fold

_REQUIRED = {"gun": ("caliber", "nation"), "vehicle": ("armor",)}


class Catalog:
    def __init__(self, printed: Iterable[Description], own: Iterable[Description]) -> None:
        self.entries: list[Entry] = []
        self._by_name: dict[str, list[Entry]] = {}
        self._by_alias: dict[str, list[Entry]] = {}
        for description in printed:
            self._add_printed(description)
        for description in own:
            self._add_own(description)
        self._tell_namesakes_apart()

    def _add(self, description: Description) -> Entry:
        entry = Entry(description)
        self.entries.append(entry)
        self._by_name.setdefault(fold(entry.name), []).append(entry)
        for alias in entry.aliases:
            self._by_alias.setdefault(fold(alias), []).append(entry)
        return entry

    def _add_printed(self, description: Description) -> None:
        for entry in self._by_name.get(fold(description.name), ()):
            if (entry.base.kind, entry.base.nation) == (description.kind, description.nation):
                entry.base = description
                return
        self._add(description)

    def _add_own(self, description: Description) -> None:
        # The earliest holder of a name is taken, so that a later import of a namesake cannot draw a correction away.
        if targets := self.targets_of(description):
            entry = targets[0]
            entry.corrections += (description,)
            entry.aliases += description.aliases
            for alias in description.aliases:
                holders = self._by_alias.setdefault(fold(alias), [])
                holders += [] if entry in holders else [entry]
            return
        given = {fold(key) for key in description.fields} | ({"nation"} if description.nation else set())
        if missing := [key for key in _REQUIRED[description.kind] if key not in given]:
            raise description.fault(
                f"there is no such {description.kind} to correct, and a new one needs {' and '.join(missing)}."
                + self.hint(description.name)
            )
        self._add(description)

    def targets_of(self, description: Description) -> list[Entry]:
        """The pieces that a user's description may be a correction to."""
        return [
            entry
            for entry in self._holders(description.name, description.nation)
            if entry.base.kind == description.kind
        ]

    def _tell_namesakes_apart(self) -> None:
        for namesakes in [entries for entries in self._by_name.values() if len(entries) > 1]:
            nations = [entry.base.nation for entry in namesakes]
            for entry in namesakes:
                if not entry.is_starter:
                    kind = entry.base.kind if nations.count(entry.base.nation) > 1 or not entry.base.nation else ""
                    entry.name = f"{(entry.base.nation or '').title()} {entry.name} {kind}".strip()
                    self._by_name.setdefault(fold(entry.name), []).append(entry)

    def _holders(self, text: str, nation: str | None = None) -> list[Entry]:
        """The pieces with this name or alias, which may have a nation in front."""
        for index in (self._by_name, self._by_alias):
            if found := [entry for entry in index.get(fold(text), ()) if nation in (None, entry.base.nation)]:
                return found
        leading, rest = split_nation(text)
        return self._holders(rest, leading) if leading and nation in (None, leading) else []

    def named(self, text: str) -> list[Entry]:
        """The pieces whose whole name or alias this is."""
        found = self._holders(text)
        return [entry for entry in found if fold(entry.name) == fold(text)] or found

    def partly_named(self, text: str) -> list[Entry]:
        """The pieces that best fit some whole words of a name. A piece stands for its own variants."""
        entries, rest = self._of_nation(text)
        found = _best_fitting(_unless_blank(entries), rest)
        return _best_fitting(entries, rest) if not found and says_generic(rest) else found

    def mentioning(self, text: str) -> list[Entry]:
        """Every piece with each of the words somewhere in its names or kind, by nation and then kind."""
        entries, rest = self._of_nation(text)
        words = ["".join(words_in(word)) for word in rest.split()]
        if rest and not any(words):
            return []
        found = []
        for entry in entries:
            spelled = " ".join("".join(words_in(name)) for name in _names(entry))
            if all(word in spelled or word.removesuffix("s") == entry.base.kind for word in words):
                found.append(entry)
        return sorted(found, key=lambda entry: (entry.base.nation or "", entry.base.kind, entry.name.casefold()))

    def _of_nation(self, text: str) -> tuple[list[Entry], str]:
        nation, rest = split_nation(text)
        return [entry for entry in self.entries if nation in (None, entry.base.nation)], rest

    def hint(self, text: str) -> str:
        """What to say after a name that picks nothing: the nearest one, if any is near."""
        from difflib import get_close_matches

        entries, rest = self._of_nation(text)
        for pool in (entries, self.entries):
            among = pool if says_generic(rest) else _unless_blank(pool)
            spellings = {fold(name): entry for entry in reversed(among) for name in _names(entry)}
            near = get_close_matches(fold(rest), spellings, n=1) or [key for key in spellings if fold(rest) in key]
            if near and fold(rest):
                return f" Did you mean {spellings[near[0]].name!r}?"
        return ""


def _unless_blank(entries: list[Entry]) -> list[Entry]:
    """Blank counters have names such as `Generic Truck`, whose words must not draw a search away from real pieces."""
    return [entry for entry in entries if not entry.is_blank]


def _best_fitting(entries: list[Entry], words: str) -> list[Entry]:
    for fits in (lambda name, typed: fold(without_maker(name)) == fold(typed), has_run, has_words):
        found = [entry for entry in entries if any(fits(name, words) for name in _names(entry))]
        if found:
            return [one for one in found if not any(is_variant(one.base.name, of.base.name) for of in found)]
    return []


def _names(entry: Entry) -> tuple[str, ...]:
    return entry.base.name, *entry.aliases
