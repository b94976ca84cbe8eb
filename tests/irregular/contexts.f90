! Irregular loops in procedures, on sections, remapped and empty arrays, and with calls.
! PROCS: 1 4
! FLAGS: -Werror=replicated -O0
! DUMP comm: the schedule depends on chosen%length chosen%entries
module tables
  implicit none
  integer :: turn = 0
  integer, allocatable :: absent(:), order(:)
!HPF$ DISTRIBUTE absent(BLOCK)
  type list
    integer :: length
    integer, allocatable :: entries(:)
  end type
  type(list) :: chosen
contains
  pure recursive integer function hop(i, times) result(j)
    integer, intent(in) :: i, times
    j = i
    if (times > 0) j = hop(mod(3*i + turn, 20) + 1, times - 1)
  end function

  recursive subroutine gather(y, x, at, depth, extra)
    integer :: y(:), x(-1:), at(:), depth
    integer, optional :: extra(:)
!HPF$ DISTRIBUTE (BLOCK) :: y, x, at
    integer :: i
    do i = 1, size(y)
      y(i) = y(i) + x(mod(at(i), size(x)) - 1)
      if (present(extra)) y(i) = y(i) + x(extra(i))
    end do
    if (depth > 0) call gather(y(2:), x(1:), at(2:), depth - 1, extra)
  end subroutine
end module

program contexts
  use tables
  implicit none
  integer, parameter :: n = 20
  integer :: a(n), b(n), p(n), g(n,n), none(0), mirror(n), i, j, step
  integer(8) :: wide(n)
  integer(1) :: narrow(n)
!HPF$ DISTRIBUTE (BLOCK) :: a, p, none, wide, narrow
!HPF$ DYNAMIC b, g
!HPF$ DISTRIBUTE b(BLOCK)
!HPF$ DISTRIBUTE g(*,BLOCK)

  a = 0
  forall (i = 1:n) b(i) = i*i
  forall (i = 1:n) p(i) = mod(7*i, n) + 1
  forall (i = 1:n, j = 1:n) g(i,j) = i - 3*j
  wide = n + 1 - p
  narrow = int(p/2 + 1, 1)
  do step = 1, 4
    call gather(a, b, p, 2)
    call gather(a, b, p, 0, (/ (mod(i*step, 9), i = 1, n) /))
    turn = step/2
    order = (/ (mod(i*step, n) + 1, i = 1, n + step) /)
    do i = 1, n
      a(i) = a(i) + b(hop(i, 2)) + b(order(size(order) - i)) + g(narrow(i), wide(i))
      if (allocated(absent)) a(i) = absent(p(i))
    end do
    chosen = list(n - step/3, order(:n))
    if (step == 4) chosen%entries = chosen%entries/2 + 1
    do i = 1, n
      if (i < chosen%length) a(i) = a(i) + b(chosen%entries(i))
    end do
    j = 1
    do i = 1, n
      j = mod(j + b(i), 7)
      b(i) = b(i) + j
    end do
    if (step == 2) then
!HPF$ REDISTRIBUTE b(CYCLIC)
!HPF$ REDISTRIBUTE g(BLOCK,BLOCK)
    end if
    print *, a, j
  end do

  ! Array statements see the old values.
  a = a(p)
  a(p) = a(p) + a
  a(p(2:n:2)) = a(p(1:n:2))
  forall (i = 1:n, p(i) > 4) p(p(i)) = p(i) + 1 - mod(p(i), 2)*2
  p = min(p, n)
  where (a(p) > b) a = b(p)
  mirror = a(p)
  g(wide, 3) = a
  print *, a, p, mirror, sum(b(p)), maxloc(a(p)), sum(g(p, narrow))

  do i = 1, size(none)
    a(none(i)) = a(none(i)) + none(p(i))
  end do
  do i = 1, n
    if (p(i) > n) none(p(i)) = 1
    if (p(i) > n) a(i) = wide(p(i))
  end do
  print *, a
end program
