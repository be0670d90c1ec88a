#!/bin/sh
# Fills the fuzzers' corpora from the repository's own files.
set -eu
cd "$(dirname "$0")"
corpus=.package/corpus
mkdir -p $corpus/formula $corpus/template $corpus/loader $corpus/sheets $corpus/saves $corpus/games
mkdir -p $corpus/editor $corpus/players $corpus/workbooks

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
cp seed.ron ../../assets/starter/*.ron $corpus/editor
cp ../stored/v2-trained-player/hero.json $corpus/players

# A workbook's sheet comes after a letter for its format.
cell() { printf '<c r="%s" t="inlineStr"><is><t>%s</t></is></c>' "$1" "$2"; }
printf 'x<worksheet><sheetData><row r="1">%s%s</row><row r="2">%s<c r="B2"><f>1+2</f><v>3</v></c></row></sheetData></worksheet>' \
    "$(cell A1 name)" "$(cell B1 max_health)" "$(cell A2 Rat)" >$corpus/workbooks/xlsx
cell() { printf '<table:table-cell office:value-type="string"><text:p>%s</text:p></table:table-cell>' "$1"; }
printf 'o<office:document-content><office:body><office:spreadsheet><table:table table:name="S"><table:table-row>%s%s</table:table-row><table:table-row table:number-rows-repeated="1">%s<table:table-cell table:number-columns-repeated="1" office:value-type="float" office:value="3"/></table:table-row></table:table></office:spreadsheet></office:body></office:document-content>' \
    "$(cell name)" "$(cell max_health)" "$(cell Rat)" >$corpus/workbooks/ods

# The first byte chooses what a sheet is: the digits 2 to 6 are 0 to 4, modulo 5.
printf '2Name,Extends,HP,growth.power,Tags\nRat,,6,1d2,"a, b"\nBig,Rat,2 * level,,\n' >$corpus/sheets/classes
printf '3Gear\n\nName;Slot;Value;Power;percent.power\nAxe;hand;1,5;2;10\n' >$corpus/sheets/items
printf '4name\tcost.mana\tparams.p\teffects\texhausts\nZap\t2\t3\t[Damage(amount: 1)]\tyes\n' >$corpus/sheets/abilities
printf '5name,max_stacks,multiply.power\r\nWeak,3,0.5\r\n' >$corpus/sheets/statuses
{ printf 6; head -4 ../../assets/templates/monsters/chart.csv; } >$corpus/sheets/table

# A saved battle goes without its scenario, after a byte that says which that is.
digit=0
for folder in v1 v1-cards-and-map; do
    { printf %s "$digit"; sed '/^    scenario:/,$d; s/^ *//' ../stored/$folder/saved-battle.ron; } >$corpus/saves/$folder
    digit=$((digit + 1))
done

# The first byte chooses the game: the digits 2 to 6 are 0 to 4, modulo 5.
digit=2
for game in heroes defenders adventurers inventory log-line; do
    for file in ../cases/"$game"/*.in; do
        { printf %s "$digit"; head -c 1000 "$file"; } >"$corpus/games/$game-$(basename "$file")"
    done
    digit=$((digit + 1))
done
