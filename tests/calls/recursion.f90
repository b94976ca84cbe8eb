! A recursive procedure gets a clone for each way in which its actuals are mapped.
! PROCS: 1 2 5
! DUMP inline: on fine(block, *)
module levels
  implicit none
contains
  recursive subroutine coarsen(u, n, total)
    integer, intent(in) :: n
    integer, intent(inout) :: u(0:n,2), total
    integer :: coarse(0:n/2,2), i
!HPF$ DISTRIBUTE u(BLOCK,*)
!HPF$ ALIGN coarse(i,m) WITH u(2*i,m)
    total = total + sum(u)
    if (n < 2) return
    forall (i = 0:n/2) coarse(i,:) = mod(u(2*i,:) + i, 17)
    call coarsen(coarse, n/2, total)
    u(0:n:2,:) = coarse
  end subroutine

  recursive subroutine ping(x, depth)
    integer :: x(-2:), depth
    x(-2+depth) = x(-2+depth) + ubound(x, 1)
    if (depth > 0) call pong(x, depth - 1)
  end subroutine

  recursive subroutine pong(x, depth)
    integer :: x(*), depth
    x(depth+1) = 2*x(depth+1)
    if (depth > 0) call ping(x(1:10), depth - 1)
  end subroutine

  recursive subroutine halve(x)
    integer :: x(:)
    x = x + 1
    if (size(x) > 1) call halve(x(::2))
  end subroutine
end module

program recursion
  use levels
  implicit none
  integer :: fine(513,2), line(3:12), i, total
!HPF$ DISTRIBUTE fine(BLOCK,*)
!HPF$ DISTRIBUTE line(BLOCK)
  forall (i = 1:513) fine(i,:) = (/ mod(i*i, 11), mod(i, 5) /)
  forall (i = 3:12) line(i) = i
  total = 0
  call coarsen(fine, 512, total)
  call ping(line, 5)
  call halve(line(4:11))
  print '(10i7)', total, sum(fine), fine(257,:), line
end program
