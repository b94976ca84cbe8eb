program allocatable_recursive
  integer, allocatable :: a(:)
!HPF$ DISTRIBUTE a(BLOCK)
  ! ERROR: a distributed array as an allocatable argument of 'grow'
  call grow(a, 3)
contains
  recursive subroutine grow(x, n)
    integer, allocatable :: x(:)
    if (n > 1) call grow(x, n - 1)
    if (n == 1) allocate (x(5))
  end subroutine
end program
