! A callee changes one column through a copy, and the next column under the array's own name.
module grid
  implicit none
  integer :: a(3,4)
!HPF$ DISTRIBUTE a(*,BLOCK)
contains
  recursive subroutine change(column, depth)
    integer :: column(3), depth
    column(depth) = column(depth) + 10
    a(depth,3) = a(depth,3) + 100
    if (depth > 1) call change(column, depth - 1)
  end subroutine
end module

program copy_beside_name
  use grid
  implicit none
  a = 1
  call change(a(1,2), 3)
  print '(3i5)', a
end program
