#!/usr/bin/env python3
"""Prints the word list of builtin:prose from Debian's scowl and wordnet-base packages.

    python3 make.py /usr/share > ../src/main/resources/dev/sieve/policy/internal/find/words.txt

A line is a word, with a star if it is mostly a noun or an adjective and so may be part of a name.
A word that is also a name when it has a capital is listed again with a caret.
"""
import collections
import functools
import pathlib
import re
import sys

SHARE = pathlib.Path(sys.argv[1])
NOUN, VERB, ADJECTIVE, ADVERB = "noun", "verb", "adj", "adv"
PARTS = {"1": NOUN, "2": VERB, "3": ADJECTIVE, "4": ADVERB, "5": ADJECTIVE}
# A word whose usual sense is one of these says something about a person, however common it is.
TELLING = """worker professional leader communicator creator entertainer scientist capitalist expert athlete engineer
    defender operator businessperson relative adult_female ill_health disorder symptom injury mental_illness body_part drug
    crime punishment educational_institution religion""".split()
ENDINGS = {
    NOUN: [("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("men", "man")],
    VERB: [("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ied", "y"), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e")],
    ADJECTIVE: [("", ""), ("er", ""), ("est", ""), ("er", "e"), ("est", "e")],
    ADVERB: [("", "")],
}


def scowl(kind: str, level: int) -> set[str]:
    words = set()
    for spelling in ("english", "american", "british"):
        for path in (SHARE / "dict/scowl").glob(f"{spelling}-{kind}.*"):
            if int(path.suffix[1:]) <= level:
                words.update(word for word in path.read_text("utf-8").split() if re.fullmatch("[A-Za-z]{2,}", word))
    return words


def wordnet(name: str) -> list[list[str]]:
    lines = (SHARE / "wordnet" / name).read_text("latin-1").splitlines()
    return [line.split("|")[0].split() for line in lines if not line.startswith(" ")]


usual_sense = {row[0]: row[-int(row[2])] for row in wordnet("index.noun")}
parents = {row[0]: [row[i + 1] for i, mark in enumerate(row) if mark == "@"] for row in wordnet("data.noun")}
irregular = {part: {row[0]: row[1] for row in wordnet(f"{part}.exc")} for part in ENDINGS}
uses = collections.Counter({(row[0], part): 1 for part in ENDINGS for row in wordnet(f"index.{part}")})
for key, _, count in wordnet("cntlist.rev"):
    uses[key.split("%")[0], PARTS[key.split("%")[1][0]]] += int(count)
telling_senses = {usual_sense[word] for word in TELLING}


@functools.cache
def tells(sense: str) -> bool:
    return sense in telling_senses or any(map(tells, parents[sense]))


def usual_reading(word: str) -> tuple[str, str]:
    readings = [(irregular[part][word], part) for part in ENDINGS if word in irregular[part]]
    for part, endings in ENDINGS.items():
        readings += [(word.removesuffix(old) + new, part) for old, new in endings if word.endswith(old)]
    return max(readings, key=lambda reading: uses[reading])


names = {name.lower() for name in scowl("upper", 50) | scowl("proper-names", 50)}
for word in sorted(scowl("words", 35) - (names - scowl("words", 10))):
    lemma, part = usual_reading(word)
    if not (part == NOUN and lemma in usual_sense and tells(usual_sense[lemma])):
        print(word + ("*" if part in (NOUN, ADJECTIVE) else ""))
        if word in names:
            print(word + "^")
