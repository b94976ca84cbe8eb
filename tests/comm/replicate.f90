! Pointwise arrays are computed from the shadow of their input instead of being sent.
! Four ranks have 3 borders, crossed both ways by columns of 20 * 8 = 160 bytes.
! PROCS: 1 4
! ENV: HPF_STATS=1
!
! Only u travels: 6 messages of one column.
! FLAGS: -Werror=replicated
! STDERR 4: messages=6 bytes=960 collectives
!
! u, square and speed travel together: 6 messages of three columns.
! FLAGS: -Werror=replicated -fno-replicate
! STDERR 4: messages=6 bytes=2880 collectives
program replicate
  implicit none
  integer, parameter :: n = 20
  real(8), dimension(n, n) :: u, square, speed, rhs
  integer :: i, j
!HPF$ DISTRIBUTE u(*, BLOCK)
!HPF$ ALIGN WITH u :: square, speed, rhs
  forall (i = 1:n, j = 1:n) u(i, j) = mod(3 * i + j * j, 11)
  rhs = 0
  print *, sum(u)

  do j = 1, n
    do i = 1, n
      square(i, j) = u(i, j)**2
      speed(i, j) = 0.5d0 * u(i, j) + 1
    end do
  end do
  do j = 2, n - 1
    do i = 1, n
      rhs(i, j) = u(i, j + 1) - u(i, j - 1) + square(i, j + 1) * speed(i, j - 1) &
                  - square(i, j - 1) * speed(i, j + 1)
    end do
  end do
  print *, sum(rhs * u), sum(square + speed)
end program
