! Under MULTI each rank sends one message for each step of a sweep.
! Four ranks cut a cube of side 8 into 2 by 2 by 2 tiles, and nine cut it into 3 by 3 by 3. So each
! of 3 sweeps has 1 or 2 steps, and in each a plane of 64 * 8 = 512 bytes moves.
! PROCS: 1 4 9
! FLAGS: -Werror=replicated
! ENV: HPF_STATS=1 HPF_GRAIN=1000
! STDERR 4: messages=12 bytes=1536 collectives
! STDERR 9: messages=54 bytes=3072 collectives
program multipartition
  implicit none
  integer, parameter :: n = 8
  real(8) :: a(n, n, n)
  integer :: i, j, k
!HPF$ DISTRIBUTE a(MULTI, MULTI, MULTI)
  forall (i = 1:n, j = 1:n, k = 1:n) a(i, j, k) = mod(3 * i + j * j + 5 * k, 11)
  do i = 2, n
    a(i, :, :) = a(i, :, :) - a(i - 1, :, :)
  end do
  do j = 2, n
    a(:, j, :) = a(:, j, :) - a(:, j - 1, :)
  end do
  do k = 2, n
    a(:, :, k) = a(:, :, k) - a(:, :, k - 1)
  end do
  print *, sum(a * a)
end program
