"""Write the word lists of engine/naming from public data, by rule and with no choice by hand.

python -m benchmarks.vocabulary WORDNET CENSUS

WORDNET holds data.noun and index.noun of WordNet 3.0. CENSUS holds dist.female.first and
dist.male.first of the 1990 US census.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from wordfreq import word_frequency, zipf_frequency

TARGET = Path(__file__).parents[1] / "engine" / "naming"
MIN_KINDS = 6  # a noun with fewer kinds and instances below it is a thing, and no category
MIN_ZIPF = 3.3  # twice in a million words: any reader knows it
MIN_ZIPF_OF_DOMAIN = 2.5  # "immunology" is rarer, and still a heading
SENSES = 2  # a word is read in its commonest senses
SYNONYMS = 3  # a synset lists its usual words first
PLURAL_SHARE = 0.25  # a noun whose plural is this common is counted, and heads a list in the plural
DISCIPLINE = "05996646"  # the synset above all fields of study
PLACE, PERSON = "15", "18"  # WordNet's lexicographer files
STEPS = 5  # up the hierarchy; beyond them everything is an entity
COMMON_NAME = 0.02  # percent of people: "Grace" is then a name, though it is a word too


class WordNet:
    def __init__(self, folder: Path) -> None:
        data, index = (
            (folder / file).read_text().splitlines() for file in ("data.noun", "index.noun")
        )
        notice = (line.split()[1:] for line in data if line.startswith(" "))
        self.licence = [f"# {' '.join(words)}" for words in notice if words]
        self.synsets = {fields[0]: fields for fields in self._records(data)}
        self.senses = {f[0]: f[-int(f[2]) :] for f in self._records(index)}
        self.in_its_corpus = {f[0] for f in self._records(index) if f[-int(f[2]) - 1] != "0"}
        self.below = cache(self._below)

    @staticmethod
    def _records(lines: list[str]) -> Iterator[list[str]]:
        return (line.split("|")[0].split() for line in lines if not line.startswith(" "))

    def words(self, synset: str) -> list[str]:
        fields = self.synsets[synset]
        return fields[4 : 4 + 2 * int(fields[3], 16) : 2]

    def pointers(self, synset: str, *kinds: str) -> list[str]:
        fields = self.synsets[synset]
        return [fields[i + 1] for i, field in enumerate(fields) if field in kinds]

    def _below(self, synset: str) -> frozenset[str]:
        children = self.pointers(synset, "~", "~i")
        return frozenset(children).union(*map(self.below, children))

    def above(self, synset: str, steps: int = STEPS) -> set[str]:
        """Return the synsets of which this is a kind, or to whose domain it belongs."""
        parents = self.pointers(synset, "@", ";c") if steps else []
        return set(parents).union(*(self.above(parent, steps - 1) for parent in parents))

    def is_person(self, synset: str) -> bool:
        return self.synsets[synset][1] == PERSON and bool(self.pointers(synset, "@i"))


def heading(noun: str) -> str:
    """Return the noun in the plural, if that is in common use."""
    last = noun.split()[-1]
    ending = "es" if re.search("(x|[cs]h|ss)$", last) else "s"
    plural = re.sub("(?<=[^aeiou])ys$", "ies", last + ending)
    is_counted = word_frequency(plural, "en") >= PLURAL_SHARE * word_frequency(last, "en")
    return noun.removesuffix(last) + plural if is_counted else noun


def categories(wordnet: WordNet) -> Iterator[tuple[str, str]]:
    """Yield the common nouns that are a category, a field of study or a topic domain, each with
    the synset in which it is one."""
    for lemma, synsets in wordnet.senses.items():
        noun, is_compound = lemma.replace("_", " "), "_" in lemma
        for synset in synsets[:SENSES] if re.fullmatch("[a-z]{3,}( [a-z]{3,})?", noun) else ():
            is_usage = wordnet.pointers(synset, ";u")  # slang, slurs and trade names
            # A proper noun has capitals there. Of a synset's compounds the first is the usual one.
            if is_usage or lemma not in wordnet.words(synset)[: 1 if is_compound else None]:
                continue
            is_domain = wordnet.pointers(synset, "-c") or synset in wordnet.below(DISCIPLINE)
            is_in_use = not is_compound or lemma in wordnet.in_its_corpus
            is_broad = is_domain or (is_in_use and len(wordnet.below(synset)) >= MIN_KINDS)
            least = MIN_ZIPF_OF_DOMAIN if is_domain else MIN_ZIPF
            if is_broad and zipf_frequency(noun, "en") >= least:
                yield heading(noun), synset


def vocabulary(wordnet: WordNet) -> Iterator[str]:
    """Yield a line for each noun, the commonest first: the noun, and then the broader ones."""
    synsets, nouns = defaultdict(list), defaultdict(set)
    for noun, synset in categories(wordnet):
        synsets[noun].append(synset)
        if noun in (heading(word.replace("_", " ")) for word in wordnet.words(synset)[:SYNONYMS]):
            nouns[synset].add(noun)  # one of the usual words for it
    for noun in sorted(synsets, key=lambda noun: (" " in noun, -zipf_frequency(noun, "en"), noun)):
        above = set().union(*map(wordnet.above, synsets[noun]))
        broader = {other for synset in above for other in nouns[synset]} - {noun}
        is_person = wordnet.synsets[synsets[noun][0]][1] == PERSON
        yield ",".join([noun, "person" * is_person, *sorted(broader)])


def people(wordnet: WordNet, census: Path) -> Iterator[str]:
    """Yield first names and famous surnames, but for places and rare names that are words too."""
    lines = (line for file in census.glob("dist.*.first") for line in file.read_text().splitlines())
    given = (
        name.lower()
        for name, share, *_ in map(str.split, lines)
        if float(share) >= COMMON_NAME or name.lower() not in wordnet.senses
    )
    famous = (wordnet.words(synset) for synset in wordnet.synsets if wordnet.is_person(synset))
    for name in (*given, *(word.lower() for words in famous for word in words)):
        is_place = any(wordnet.synsets[s][1] == PLACE for s in wordnet.senses.get(name, [])[:1])
        is_known = zipf_frequency(name, "en") >= MIN_ZIPF_OF_DOMAIN
        if is_known and name.isalpha() and len(name) > 2 and not is_place:
            yield name


if __name__ == "__main__":
    source = WordNet(Path(sys.argv[1]))
    lists = {
        "vocabulary": vocabulary(source),
        "people": sorted(set(people(source, Path(sys.argv[2])))),
    }
    for title, entries in lists.items():
        text = "\n".join([*source.licence, *entries, ""])
        (TARGET / f"{title}.txt").write_text(text)
