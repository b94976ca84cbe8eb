! Direct buffers and overlap change when and where data moves, but not how much.
! Four ranks have 3 borders, so an exchange is 6 messages of 20 * 8 = 160 bytes, whether of a
! column, which is contiguous, or of a row, which is not. Each of 3 steps has 2 exchanges.
! PROCS: 1 4
! ENV: HPF_STATS=1
! STDERR 4: messages=36 bytes=5760 collectives
! FLAGS: -Werror=replicated
! FLAGS: -Werror=replicated -fno-direct-buffers
! FLAGS: -Werror=replicated -fno-overlap
program buffers_overlap
  implicit none
  integer, parameter :: n = 20
  real(8) :: columns(n, n), rows(n, n)
  integer :: i, j, step
!HPF$ DISTRIBUTE columns(*, BLOCK)
!HPF$ DISTRIBUTE rows(BLOCK, *)
  forall (i = 1:n, j = 1:n) columns(i, j) = mod(3 * i + j * j, 11)
  forall (i = 1:n, j = 1:n) rows(i, j) = mod(i * i + 5 * j, 13)
  do step = 1, 3
    columns(:, 2:n - 1) = columns(:, 1:n - 2) - 2 * columns(:, 3:n)
    rows(2:n - 1, :) = rows(1:n - 2, :) - 2 * rows(3:n, :)
  end do
  print *, sum(columns**2), sum(rows**2)
end program
