! Loop bounds from tables, scratch that outlives its loop, and directives that are slightly false.
! PROCS: 1 3 4
! FLAGS: -Werror=replicated
program tables
  implicit none
  integer, parameter :: n = 21
  type level
    integer :: nx, ny
  end type
  type(level), allocatable :: levels(:)
  integer, allocatable :: missing(:)
  integer :: a(n, n), b(n, n), first(n), last(n), line(n), i, j, l, none, ticks, seed
!HPF$ DISTRIBUTE a(BLOCK, BLOCK)
!HPF$ DISTRIBUTE b(*, BLOCK)
  forall (i = 1:n, j = 1:n) a(i, j) = mod(i * j + 3 * i, 23)
  b = a
  levels = [level(n, n - 2), level(9, 12)]
  do l = 1, size(levels)
    do j = 2, levels(l)%ny
      do i = 2, levels(l)%nx / l
        a(i, j) = a(i, j) + a(i - 1, j - 1)
      end do
    end do
  end do
  ! neither inner bound may be computed
  none = command_argument_count()
  do j = 1, none
    do i = missing(1), n / none
      a(i, j) = 0
    end do
  end do

  first = [(1 + mod(5 * j, 7), j = 1, n)]
  last = [(n - mod(3 * j, 19), j = 1, n)]
  do j = 1, n
    do i = first(j), last(j)
      a(i, j) = -a(i, j)
    end do
  end do
  print '(21i5)', a

!HPF$ INDEPENDENT
! WARNING: every iteration of this INDEPENDENT loop overwrites 'line', so it is taken as NEW
  do j = 1, n
    call system_clock(ticks)
    line = b(:, j) + j
    do i = 1, n
      b(i, j) = line(1 + mod(line(i), n))
    end do
  end do
  print '(21i5)', b, line, j

  seed = 3
!HPF$ INDEPENDENT
! WARNING: this loop is not INDEPENDENT, so its serial meaning is kept: one iteration sets 'seed'
  do j = 1, n
    b(:, j) = seed
    seed = mod(7 * seed, 31)
  end do
!HPF$ INDEPENDENT
! WARNING: this loop is not INDEPENDENT, so its serial meaning is kept: one iteration sets 'b'
  do j = 2, n
    b(1, j) = b(1, j - 1) + b(2, j)
  end do
  print '(21i5)', b(1:2, :)
end program
