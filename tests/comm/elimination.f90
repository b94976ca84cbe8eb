! A shadow that is still fresh is not sent again, through calls, branches and the time loop.
! Four ranks have 3 borders, so one exchange is 6 messages of 20 * 8 = 160 bytes.
! PROCS: 1 4
! ENV: HPF_STATS=1
!
! depth is exchanged once. u is exchanged for the first call and after the change in step 3.
! That is 3 exchanges.
! FLAGS: -Werror=replicated
! STDERR 4: messages=18 bytes=2880 collectives
!
! Each of the 5 steps has 3 exchanges.
! FLAGS: -Werror=replicated -fno-comm-elimination
! STDERR 4: messages=90 bytes=14400 collectives
module fields
  implicit none
  integer, parameter :: n = 20
  real(8), dimension(n, n) :: u, depth, change
!HPF$ DISTRIBUTE (*, BLOCK) :: u, depth, change
contains
  subroutine report_slope(field)
    real(8), intent(in) :: field(n, n)
!HPF$ DISTRIBUTE field(*, BLOCK)
    change(:, 2:n - 1) = field(:, 3:n) - field(:, 1:n - 2)
    print *, sum(abs(change))
  end subroutine

  subroutine report_curvature
    change(:, 2:n - 1) = u(:, 3:n) - 2 * u(:, 2:n - 1) + u(:, 1:n - 2)
    print *, sum(abs(change))
  end subroutine
end module

program elimination
  use fields
  implicit none
  integer :: i, j, step
  forall (i = 1:n, j = 1:n) u(i, j) = mod(3 * i + j * j, 11)
  depth = 20 - u * u
  change = 0
  do step = 1, 5
    call report_slope(u)
    call report_slope(depth)
    if (step == 3) u = u * u
    call report_curvature
  end do
end program
