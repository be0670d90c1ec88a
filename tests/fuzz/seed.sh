#!/bin/sh
# Fills the fuzzers' corpora from the repository's own files.
set -eu
cd "$(dirname "$0")"
mkdir -p corpus/formula corpus/template corpus/loader corpus/games

files=$(find ../../assets .. -name '*.ron' -not -path '*/fuzz/*')
# shellcheck disable=SC2086
texts=$(grep -oh '"[^"]*"' $files | tr -d '"' | sort -u)
printf '%s\n' "$texts" | grep -v '{' | grep '[-+*/<(]' | split -l 1 -a 4 - corpus/formula/seed
printf '%s\n' "$texts" | grep '{' | split -l 1 -a 4 - corpus/template/seed

# The loader's input is one text, so each ruleset goes inline, in a duel of its first class.
for file in $files; do
    seed=corpus/loader/$(basename "$file")
    class=$(tr -d ' \n' <"$file" | sed -n 's/.*classes:{\("[^"]*"\).*/\1/p')
    if grep -q 'characters:' "$file"; then
        cp "$file" "$seed"
    elif [ -n "$class" ]; then
        printf '(characters: [(name: "A", class: %s), (name: "B", class: %s)], rules:\n%s\n)' \
            "$class" "$class" "$(cat "$file")" >"$seed"
    fi
done

# The first byte chooses the game: the digits 2 to 6 are 0 to 4, modulo 5.
digit=2
for game in heroes defenders adventurers inventory log-line; do
    for file in ../cases/"$game"/*.in; do
        { printf %s "$digit"; head -c 1000 "$file"; } >"corpus/games/$game-$(basename "$file")"
    done
    digit=$((digit + 1))
done
