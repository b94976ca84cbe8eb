#!/bin/sh
# hpfc works after its folder has moved, and builds its runtime for another MPI compiler.
# shellcheck source=tests/driver/prelude
. "$(dirname "$0")/prelude"

root=$(dirname "$(dirname "$hpfc")")
mkdir -p "new place/bin"
cp "$hpfc" "new place/bin"
cp -R "$root/include" "$root/lib" "$root/share" "new place"
ln -s "new place/bin/hpfc" linked
cat >total.f90 <<'END'
integer a(9)
!HPF$ DISTRIBUTE a(BLOCK)
a = 2
do i = 2, 9
  a(i) = a(i - 1)
end do
a = cshift(a, 4)
print '(i0)', sum(a)
end
END

./linked -v -w total.f90 2>commands
grep -q "new place/lib/libhpfrt.a" commands
prints 18 mpiexec -n 2 ./a.out

rm -r "new place/lib"
"$tests/sanitized" ./linked total.f90 "$tests/sweep/wavefront.f90" \
    "$tests/partition/new_around_serial_loop.f90"
