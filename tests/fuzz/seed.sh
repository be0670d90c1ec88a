#!/bin/sh
# Fills the fuzzers' corpora from the repository's own files.
set -eu
cd "$(dirname "$0")"
corpus=.package/corpus
mkdir -p $corpus/formula $corpus/template $corpus/loader $corpus/games

files=$(find ../../assets .. -name '*.ron' -not -path '*/fuzz/*')
# shellcheck disable=SC2086
texts=$(grep -oh '"[^"]*"' $files | tr -d '"' | sort -u)
printf '%s\n' "$texts" | grep -v '{' | grep '[-+*/<(]' | split -l 1 -a 4 - $corpus/formula/seed
printf '%s\n' "$texts" | grep '{' | split -l 1 -a 4 - $corpus/template/seed

# The loader's input is one text, so each scenario gets its ruleset inline.
for file in $files; do
    name=$(sed -n 's/^ *rules: "\([^"]*\)",$/\1/p' "$file")
    rules=$(dirname "$file")/$name
    [ -f "$rules" ] || rules=../../assets/rulesets/$name.ron
    [ -f "$rules" ] || rules=/dev/null
    sed -e "/^ *rules: \"/{s/.*/rules:/; r $rules" -e '}' "$file" |
        sed -e '/^ *\/\//d' -e 's/^ *//' | sed '$!s/^)$/),/' >"$corpus/loader/$(basename "$file")"
done
cp seed.ron $corpus/loader

# The first byte chooses the game: the digits 2 to 6 are 0 to 4, modulo 5.
digit=2
for game in heroes defenders adventurers inventory log-line; do
    for file in ../cases/"$game"/*.in; do
        { printf %s "$digit"; head -c 1000 "$file"; } >"$corpus/games/$game-$(basename "$file")"
    done
    digit=$((digit + 1))
done
