! Actuals that overlap one another or a variable that the callee names, and that the callee changes.
module state
  implicit none
  integer :: count, limit
  integer :: a(12), b(12)
!HPF$ DISTRIBUTE (BLOCK) :: a, b
contains
  subroutine shift_add(x, y, n)
    integer :: n, x(n), y(n), i
    do i = 2, n
      x(i) = x(i) + y(i-1)
    end do
  end subroutine

  ! The element is chosen at the call, whatever becomes of its subscript.
  subroutine move_on(element, position)
    integer :: element, position
    position = position + 1
    element = 100 + position
    a(position) = a(position) + 1
  end subroutine

  ! The bounds are those at entry.
  subroutine shrink(x, n)
    integer :: n, x(n)
    n = n - 5
    x(size(x)) = n
    x(1) = ubound(x, 1)
  end subroutine

  subroutine by_value(v, x)
    integer, value :: v
    integer :: x(:)
    v = v + 1
    x(1) = x(1) + v
    x(2) = v
  end subroutine

  subroutine raise_count(value)
    integer, intent(in) :: value
    count = count + 10
    b(3) = b(3) + value
  end subroutine

  recursive subroutine both_names(depth, n)
    integer :: depth, n
    n = 4
    limit = 7
    b(n) = b(n) + depth
    if (depth > 0) call both_names(depth - 1, n)
  end subroutine
end module

program aliased
  use state
  implicit none
  integer :: i, n, zero
  a = (/ (i, i = 1, 12) /)
  b = 0
  call shift_add(a, a, 12)
  i = 3
  call move_on(a(i), i)
  call move_on(b(i+1), i)
  n = 11
  call shrink(b, n)
  call by_value(a(1), a)
  count = 1
  zero = 0
  call raise_count((count))
  call raise_count(count + zero)
  call both_names(2, n)
  print '(12i5)', a, b, i, n, count, limit
end program
