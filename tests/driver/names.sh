#!/bin/sh
# File names and strings stay text in the generated C, the listings and child commands.
# shellcheck source=tests/driver/prelude
. "$(dirname "$0")/prelude"

# shellcheck disable=SC1003,SC2016 # nothing may expand these
folder='@$(touch ran);`touch ran` "q'"'"'*' name='%s%n??(<b>
\'
mkdir "$folder"
cat >"$folder/$name.F90" <<'END'
integer a(9)
!HPF$ DISTRIBUTE a(BLOCK)
a = 1
print '(a,i0)', '??/ */ /* \n %s%n "q" \', sum(a)
print *, a(10 + iargc())
end
END
"$hpfc" -c "$folder/$name.F90" -o "$folder/$name.o"
"$hpfc" -O0 -g --check --list=text,html,json "$folder/$name.o" -o "$folder/$name"
if "./$folder/$name" >output 2>errors; then fail "the check does not fail"; fi
test "$(cat output)" = '??/ */ /* \n %s%n "q" \9' || fail "it prints '$(cat output)'"
grep -qF '%s%n??(<b>' errors || fail "it says '$(cat errors)'"
python3 -m json.tool <"$folder/$name.json" >/dev/null
if grep -qF '(<b>' "$folder/$name.html"; then fail "the page holds the name as markup"; fi
test ! -e ran
