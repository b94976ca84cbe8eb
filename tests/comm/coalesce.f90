! References to several arrays at several distances share one message for each neighbour.
! Four ranks have 3 borders, crossed upwards by columns of 20 * 8 = 160 bytes.
! PROCS: 1 4
! ENV: HPF_STATS=1
!
! 3 messages, each with two columns of a and one of b.
! FLAGS: -Werror=replicated
! STDERR 4: messages=3 bytes=1440 collectives
!
! On each border one column for a(i, j - 1), two for a(i, j - 2) and one for b(i, j - 1).
! FLAGS: -Werror=replicated -fno-coalesce
! STDERR 4: messages=9 bytes=1920 collectives
program coalesce
  implicit none
  integer, parameter :: n = 20
  real(8), dimension(n, n) :: a, b, c
  integer :: i, j
!HPF$ DISTRIBUTE (*, BLOCK) :: a, b, c
  forall (i = 1:n, j = 1:n) a(i, j) = mod(3 * i + j * j, 11)
  b = a * a
  c = 0
  print *, sum(a + b)

  do j = 3, n
    do i = 1, n
      c(i, j) = a(i, j - 1) - 2 * a(i, j - 2) + b(i, j - 1)
    end do
  end do
  print *, sum(c * a)
end program
