! Time levels and a pivot that are dummy arguments, as are the arrays.
! PROCS: 1 2 4
! FLAGS: -Werror=replicated
! DUMP cp: do i = 1, n independent
module steps
  implicit none
contains
  recursive subroutine advance(u, n, now, new)
    integer, intent(in) :: n, now, new
    integer, intent(inout) :: u(0:n+1,0:n+1,2)
!HPF$ DISTRIBUTE u(*,BLOCK,*)
    integer :: i, j

    if (n < 0) call advance(u, -n, now, new)
    do j = 1, n
      do i = 1, n
        u(i,j,new) = mod(u(i-1,j,now) + 2 * u(i,j-1,now) + u(i,j+1,now), 101)
      end do
    end do
  end subroutine

  recursive subroutine eliminate(u, n, p)
    integer, intent(in) :: n, p
    integer, intent(inout) :: u(0:n+1,0:n+1,2)
!HPF$ DISTRIBUTE u(*,BLOCK,*)
    integer :: i, j

    do j = 1, n
      do i = 1, n
        u(i,j,1) = mod(u(i,j,1) + 3 * u(i,p,1), 103)
      end do
    end do
    if (p > 1) call eliminate(u, n, p - 1)
  end subroutine
end module

program dummy_levels
  use steps
  implicit none
  integer, parameter :: n = 11
  integer :: u(0:n+1,0:n+1,2), i, j, level
!HPF$ DISTRIBUTE u(*,BLOCK,*)

  forall (i = 0:n+1, j = 0:n+1, level = 1:2) u(i,j,level) = mod(i * j + 5 * level + i, 19)
  call advance(u, n, 1, 2)
  call advance(u, n, 2, 1)
  call advance(u, n, 1, 1)
  call eliminate(u, n, n)
  print '(13i4)', u
end program
