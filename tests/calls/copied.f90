! A mapped array that can be neither inlined nor passed to a clone is copied, with the reason.
program copied
  implicit none
  integer :: a(4,3)
  external :: flat, halve, swap
!HPF$ DISTRIBUTE a(*,BLOCK)
  data a /1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12/
  ! WARNING: 'a' is copied to every rank for 'flat', because its dummy argument has another shape
  call flat(a)
  call halve(a(2,:), 3)
  ! WARNING: 'a' is copied to every rank for 'swap'
  call swap(a(1,1), a(1,3), 4)
  call through(flat)
  print '(4i5)', a
contains
  recursive subroutine through(action)
    external :: action
    ! WARNING: 'a' is copied to every rank for 'action', because it is a dummy procedure
    call action(a)
    if (a(1,1) < 0) call through(action)
  end subroutine
end program

subroutine flat(x)
  integer :: x(12)
  x(7) = x(7) + x(12)
end subroutine

recursive subroutine halve(x, n)
  integer :: n, x(n)
  x(n) = x(n)/2
  if (n > 1) call halve(x, n - 1)
end subroutine

recursive subroutine swap(x, y, n)
  integer :: n, x(*), y(*), held
  held = x(n)
  x(n) = y(n)
  y(n) = held
  if (n > 1) call swap(x, y, n - 1)
end subroutine
