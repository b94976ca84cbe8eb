#!/bin/sh
# An installed hpfc has its manual page, and serves CMake projects after its prefix has moved.
# The Debian package holds the same files, and its compiler works.
# shellcheck source=tests/driver/prelude
. "$(dirname "$0")/prelude"

build=$(dirname "$(dirname "$hpfc")")
cmake --install "$build" --prefix first >/dev/null
mv first "the prefix"
grep -qxF '.B \-ffixed\-form' "the prefix/share/man/man1/hpfc.1"

mkdir project
cat >project/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(user C)
find_package(hpfc 0.1 REQUIRED)
add_library(helper STATIC helper.c)
hpfc_add_executable(total total.F90 OPTIONS -O0 -DVALUE=2 LIBRARIES helper m)
END
echo 'int twice_(const int *i) { return 2 * *i; }' >project/helper.c
echo 'integer, parameter :: n = 9' >project/size.inc
cat >project/total.F90 <<'END'
include 'size.inc'
integer a(n), twice
!HPF$ DISTRIBUTE a(BLOCK)
a = VALUE
print '(i0)', twice(sum(a))
end
END

cmake -S project -B build -DCMAKE_PREFIX_PATH="$PWD/the prefix" >/dev/null
cmake --build build >/dev/null
prints 36 mpiexec -n 2 build/total
echo 'integer, parameter :: n = 10' >project/size.inc
cmake --build build >/dev/null
prints 40 build/total

cpack --config "$build/CPackConfig.cmake" -B "$PWD/package" >/dev/null
dpkg-deb --field package/hpfc_*.deb Depends | grep -q libisl
dpkg-deb --extract package/hpfc_*.deb root
prints "$(cd "the prefix" && find . | sort)" sh -c 'cd root/usr && find . | sort'
root/usr/bin/hpfc -O0 -DVALUE=3 project/total.F90 project/helper.c
prints 60 mpiexec -n 2 ./a.out
