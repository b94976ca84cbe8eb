! Replicated variables that partitioned loops assign: arrays, last values and places of extremes.
! PROCS: 1 3 4
! FLAGS: -Werror=replicated
program results
  implicit none
  integer, parameter :: n = 23, m = 17
  integer :: a(n, m), c(200), column(0:n + 1), sums(m), table(n, 3), i, j, k
  integer :: big, low, at, at_i, at_j, last, latest, t
  real(8) :: weight
  logical :: found
!HPF$ DISTRIBUTE a(BLOCK, BLOCK)
!HPF$ DISTRIBUTE c(CYCLIC)
  forall (i = 1:n, j = 1:m) a(i, j) = mod(i * j + 5 * i, 13)
  forall (i = 1:200) c(i) = mod(i * i, 17)

  column = -1
  table = 7
  do k = 1, 3
    column(2:n) = column(2:n) + a(2:n, 5 * k)
    table(k:, k) = a(k:, k) * column(k)
  end do
  do i = 1, n
    if (a(i, 4) > 6) table(n + 1 - i, 1) = -a(i, 4)
  end do
  call take_row(sums, 9)
  print '(25i5)', column, table, sums

  big = -1
  low = 99
  do j = m, 1, -1
    do i = 1, n
      if (a(i, j) > big) then
        big = a(i, j)
        at_i = i
        at_j = j
      end if
    end do
  end do
  do i = 1, 200
    if (c(i) > low) cycle
    at = i
    low = c(i)
    weight = 0.5d0 * i
  end do
  print *, big, at_i, at_j, low, at, weight

  ! the value from before wins a tie
  at = 0
  big = 16
  do i = 1, 200
    if (big < c(i)) then
      big = c(i)
      at = i
    end if
  end do
  print *, big, at

  found = .false.
  latest = -1
  do j = 1, m
    do i = 1, n
      t = a(i, j) + j
      a(i, j) = t * t
      if (t == 9) found = .true.
      if (t == 11) last = i + 100 * j
      if (t < 0) latest = t
    end do
    do i = 2, 20 - j
      if (a(i, j) == 121) last = -i
    end do
  end do
  print *, t, found, last, latest
  do k = 1, 3
    call print_fresh_row(m, k)
  end do
contains
  ! the copy starts undefined, with what the last call left on each rank
  subroutine print_fresh_row(length, i)
    integer :: length, i, row(length), own(length), j
    do j = 1, length
      own(j) = a(i, j) * j
      a(i, j) = own(j) + 1
    end do
    row = a(i, :)
    print '(17i6)', row
  end subroutine

  subroutine take_row(row, i)
    integer :: row(*), i, j
    do j = 1, m
      row(j) = a(i, j)
    end do
  end subroutine
end program
