#!/bin/sh
# --auto and --suggest: the choices, the reasons against, and the note without them.
# shellcheck source=tests/tools/prelude
. "$(dirname "$0")/../tools/prelude"

"$hpfc" -O0 -Werror --auto --list choices.f90 -o program
agrees choices.f90
holds choices.f90 "DISTRIBUTE given"
holds program.lst "because it is small" "because it shares its storage" \
    "because if it were distributed, at choices.f90:37 this loop over distributed data runs on every"

"$hpfc" --suggest choices.f90 >choices.diff
test ! -e a.out || fail "--suggest makes a program"
sed -n 's/^+!HPF. //p' choices.diff >chosen
cat >expected <<'END'
ALIGN plate(i,j) WITH old(i,j)
DISTRIBUTE old(BLOCK,BLOCK)
ALIGN flow(*,i,j) WITH old(i,j)
DISTRIBUTE cube(MULTI,MULTI,MULTI)
ALIGN wide(i,j,k) WITH cube(i,j,k)
DISTRIBUTE lu(*,CYCLIC)
DISTRIBUTE lines(*,BLOCK)
ALIGN follower(i,j) WITH given(i,j)
END
diff expected chosen || fail "other choices"

# The patched program gets the same mappings without the option, and leaves nothing to suggest.
patch -s <choices.diff
"$hpfc" -S --list choices.f90
for listing in program choices; do
    grep 'mapping: (' $listing.lst >$listing.mappings
done
cmp program.mappings choices.mappings || fail "the patch gives other mappings"
prints "" "$hpfc" --suggest choices.f90

"$hpfc" -S scratch.f 2>note
holds note "note: no array is distributed" "--auto"
test "$(wc -l <note)" -eq 1 || fail "more than one note: $(cat note)"
"$hpfc" -S -w scratch.f 2>note
test ! -s note || fail "-w leaves the note"

echo 'x = (' >>choices.f90
refuses "choices.f90:" --auto choices.f90

# One loop over four walls allows one cut axis, and helpers on columns hide a triangle.
for name in cavity_mac gram_schmidt; do
    sed '/^CHPF/d' "$root/bench/programs/$name.f" >$name.f
    "$hpfc" --suggest $name.f >$name.diff
done
holds cavity_mac.diff "DISTRIBUTE u(*,BLOCK)"
holds gram_schmidt.diff "DISTRIBUTE a(*,CYCLIC)"

# SP without its directives gets them back.
cp -r "$root/nas-sp-bt" .
sed -i '/^!HPF/d' nas-sp-bt/*/*.f90
sed 's|^|nas-sp-bt/|' nas-sp-bt/sp.sources | xargs "$hpfc" --suggest >sp.diff
holds sp.diff "DISTRIBUTE rho_i(MULTI,MULTI,MULTI)" "ALIGN u(*,i,j,k) WITH rho_i(i,j,k)" \
    "ALIGN speed(i,j,k) WITH rho_i(i,j,k)"
