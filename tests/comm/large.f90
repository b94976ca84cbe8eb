! Messages of more than 1 MiB in long runs go from and to the arrays without a buffer.
! PROCS: 2 4
! FLAGS: -Werror=replicated
program large
  implicit none
  integer, parameter :: n = 1501
  real(8) :: rows(n, n), columns(n, n), total
  integer :: i, j
!HPF$ DISTRIBUTE rows(BLOCK, *)
!HPF$ DISTRIBUTE columns(*, BLOCK)
  forall (i = 1:n, j = 1:n) rows(i, j) = mod(i * j + 7 * i, 101)
  columns = rows + 1
  print *, columns(n, 1), columns(2, n)
  rows = 2 * transpose(columns)
  total = 0
  do j = 1, n
    do i = 1, n
      total = total + (rows(i, j) + 3 * columns(i, j)) * mod(i + 2 * j, 13)
    end do
  end do
  print *, total
end program
