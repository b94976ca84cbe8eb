! Slide 23 of the dHPF talk: two statements with different homes need the same two columns.
! Four ranks have 3 borders, and a column has 20 * 8 = 160 bytes. The sweep goes by whole tiles.
! PROCS: 1 4
! ENV: HPF_STATS=1 HPF_GRAIN=1000
!
! 3 messages of two columns.
! FLAGS: -Werror=replicated
! STDERR 4: messages=3 bytes=960 collectives
!
! The same for each statement.
! FLAGS: -Werror=replicated -fno-coalesce
! STDERR 4: messages=6 bytes=1920 collectives
program normalise
  implicit none
  integer, parameter :: n = 20
  real(8) :: a(n, n)
  integer :: i, j
!HPF$ DISTRIBUTE a(*, BLOCK)
  forall (i = 1:n, j = 1:n) a(i, j) = mod(3 * i + j * j, 11)
  print *, sum(a)

  do i = 1, n
    do j = 3, n - 2
!HPF$ ON_HOME a(i, j)
      a(i, j) = a(i, j - 2) + 1
!HPF$ ON_HOME a(i, j + 2)
      a(i, j + 2) = 2 * a(i, j)
    end do
  end do
  print *, sum(a * a)
end program
