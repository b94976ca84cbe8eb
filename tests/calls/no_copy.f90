! Where the mappings agree, no element travels at a call, even for sections and in recursion.
! PROCS: 4
! ENV: HPF_STATS=1
! STDERR 4: messages=0 bytes=0
program no_copy
  implicit none
  integer :: a(40,40)
!HPF$ DYNAMIC, DISTRIBUTE (BLOCK,*) :: a
  a = 1
  call prescribed(a)
  call inherited(a(3:38:3,:), 2)
  call inherited(a(5:,2:9), 3)
!HPF$ REDISTRIBUTE a(BLOCK,*)
  print *, sum(a)
contains
  subroutine prescribed(x)
    integer :: x(:,:)
!HPF$ DISTRIBUTE x(BLOCK,*)
    x = x + 2
  end subroutine

  recursive subroutine inherited(x, depth)
    integer :: x(:,:), depth, y(size(x,1),size(x,2))
!HPF$ INHERIT x
!HPF$ ALIGN WITH x :: y
    y = 2*x
    if (depth > 0) call inherited(y(2:,:), depth - 1)
    x = x + y
  end subroutine
end program
