! Only the components that are read travel, and a write outdates only its own component.
! Four ranks have 3 borders, crossed upwards by columns of 20 * 8 = 160 bytes for each component.
! PROCS: 1 4
! ENV: HPF_STATS=1
!
! Components 1 and 3, and then 3 again: 6 messages, with 3 * 3 columns in all.
! FLAGS: -Werror=replicated
! STDERR 4: messages=6 bytes=1440 collectives
!
! Components 1 and 3 twice: 3 * 4 columns.
! FLAGS: -Werror=replicated -fno-comm-elimination
! STDERR 4: messages=6 bytes=1920 collectives
program components
  implicit none
  integer, parameter :: n = 20
  real(8) :: u(5, n, n), total
  integer :: i, j, m, step
!HPF$ DISTRIBUTE u(*, *, BLOCK)
  forall (m = 1:5, i = 1:n, j = 1:n) u(m, i, j) = mod(3 * i + j * j + m, 11)
  do step = 1, 2
    total = 0
    do j = 2, n
      do i = 1, n
        total = total + u(2, i, j) * (u(1, i, j - 1) - u(3, i, j - 1))
      end do
    end do
    print *, total
    u(3, :, :) = u(3, :, :) + u(4, :, :)
  end do
end program
