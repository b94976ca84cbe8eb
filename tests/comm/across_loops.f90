! Slide 37 of the dHPF talk: loops with different subscripts need the same row of b.
! Four ranks have 3 borders, so one shift is 3 messages of 20 * 8 = 160 bytes.
! PROCS: 1 4
! ENV: HPF_STATS=1
!
! Each loop reads the a that the one before has changed: 3 shifts in each of 2 steps. b is shifted
! once. That is 7 shifts.
! FLAGS: -Werror=replicated
! STDERR 4: messages=21 bytes=3360 collectives
!
! b is shifted in each step, once for the first and the second loop together: 8 shifts.
! FLAGS: -Werror=replicated -fno-comm-elimination
! STDERR 4: messages=24 bytes=3840 collectives
!
! b is shifted for each of those loops: 10 shifts.
! FLAGS: -Werror=replicated -fno-comm-elimination -fno-coalesce
! STDERR 4: messages=30 bytes=4800 collectives
program across_loops
  implicit none
  integer, parameter :: n = 20
  real(8), dimension(n + 1, n) :: a, b
  integer :: i, j, step
!HPF$ DISTRIBUTE (BLOCK, *) :: a, b
  forall (i = 1:n + 1, j = 1:n) a(i, j) = mod(3 * i + j * j, 11)
  b = a * a
  do step = 1, 2
    do j = 1, n
      do i = 3, n
        a(i, j) = a(i + 1, j) + b(i - 1, j)
      end do
    end do
    do j = 1, n
      do i = 1, n - 2
        a(i + 2, j) = a(i + 3, j) + b(i + 1, j)
      end do
    end do
    do j = 1, n
      do i = 1, n - 1
        a(i + 1, j) = a(i + 2, j) + b(i + 1, j)
      end do
    end do
  end do
  print *, sum(a * b)
end program
