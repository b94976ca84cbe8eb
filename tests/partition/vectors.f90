! Every type and operation that has a vector form, under masks and over partial vectors.
! PROCS: 1 3
! FLAGS: -Werror=replicated
! DUMP cp: vectors along x
! DUMP-NOT cp: scalar
! FLAGS: -Werror=replicated -march=x86-64
! FLAGS: -Werror=replicated -fno-vectorise
! DUMP-NOT cp: vectors along
program vectors
  implicit none
  integer, parameter :: n = 21, m = 3
  real(8) :: double(-2:n, m), total
  real(4) :: single(-2:n, m), weights(-2:n), largest
  integer :: whole(-2:n, m), i, j, number
  integer(8) :: long(-2:n, m)
  logical :: flags(-2:n, m), is_any
!HPF$ DISTRIBUTE (BLOCK, *) :: double, single, whole, long, flags
  weights = [(0.25 * i, i = -2, n)]
  total = 0
  largest = -1000
  number = 0
  is_any = .false.
  do j = 1, m
    do i = -2, n
      whole(i, j) = mod(7 * i - j * j, 11) + modulo(-i, 5) - i / 3
      long(i, j) = abs(whole(i, j)) * 3000000000_8
      double(i, j) = sqrt(real(whole(i, j)**2, 8)) - real(whole(i, j), 8)**3 / 8
      single(i, j) = max(weights(i), real(double(i, j)), 1.0) - min(i, j)
      flags(i, j) = double(i, j) > 2 .neqv. .not. (i < 5 .or. single(i, j) <= 3)
      if (flags(i, j)) then
        double(i, j) = merge(-double(i, j), 1.5d0, whole(i, j) /= 3)
        if (j == 2) number = number + int(single(i, j))
      else if (i > j) then
        long(i, j) = min(long(i, j), 7000000000_8) / 7
        total = total + double(i, j)
      end if
      largest = max(largest, single(i, j))
      is_any = is_any .or. whole(i, j) == -4
    end do
  end do
  print *, whole, long, double, single, flags
  print *, total, largest, number, is_any
end program
