! PROCS: 2 3
! FLAGS: -O0 -fopenmp -Werror=replicated
! ENV: OMP_NUM_THREADS=3 HPF_GRAIN=2
! DUMP defer: LIBRARY_UPDATE(a(
! TOLERANCE: 1e-10
! The threads' slabs of columns start anywhere in a rank's tile.
program elimination
  implicit none
  integer, parameter :: n = 301
  real(8) :: a(n, n), b(n, n)
  integer :: i, j, k
!HPF$ DISTRIBUTE (*, BLOCK) :: a, b
  forall (i = 1:n, j = 1:n) a(i, j) = mod(i * j + 3 * i, 41) / 25d0 + merge(n, 0, i == j)
  do k = 1, 70
    a(k+1:, k) = a(k+1:, k) / a(k, k)
    forall (i = k+1:n, j = k+1:n) a(i, j) = a(i, j) - a(i, k) * a(k, j)
  end do
  b = matmul(a, a)
  print *, sum(abs(a)), sum(abs(b)), a(n, n)
end program
